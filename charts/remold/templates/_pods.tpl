{{/* The metadata of a pod, and the part of its spec that all pods share. Takes (list $ component values). */}}
{{- define "remold.pod" -}}
{{- $root := index . 0 }}{{ $values := index . 2 -}}
metadata:
  labels: {{- merge (include "remold.selector" (index . 1) | fromYaml) $values.podLabels | toYaml | nindent 4 }}
  {{- with $values.podAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  enableServiceLinks: false
  {{- include "remold.pullSecrets" $root | nindent 2 }}
  {{- $restricted := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") }}
  securityContext: {{- mergeOverwrite $restricted ($values.podSecurityContext | default dict) | toYaml | nindent 4 }}
  {{- range $field := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
  {{- with get $values $field }}
  {{- dict $field . | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
{{- end }}

{{- define "remold.containerSecurity" -}}
securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: [ALL] } }
{{- end }}

{{/* A container that runs one of the chart's own scripts on Remold's image. Takes (list $ script). */}}
{{- define "remold.scriptContainer" -}}
{{- $root := first . -}}
name: {{ last . }}
image: {{ include "remold.image" (list $root "remold") | quote }}
imagePullPolicy: {{ $root.Values.image.pullPolicy }}
args:
  - node
  - --input-type=module-typescript
  - --eval
  - | {{- $root.Files.Get (printf "files/%s.ts" (last .)) | trim | nindent 4 }}
resources: {{- toYaml $root.Values.hooks.resources | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
{{ include "remold.containerSecurity" . }}
{{- end }}

{{/* The pod of a hook. Takes (list $ component). */}}
{{- define "remold.hookPod" -}}
{{- $root := first . -}}
{{- $placement := pick $root.Values.controller "podSecurityContext" "nodeSelector" "tolerations" "priorityClassName" -}}
{{ include "remold.pod" (list $root (last .) (merge $placement $root.Values.hooks)) }}
  restartPolicy: Never
{{- end }}
