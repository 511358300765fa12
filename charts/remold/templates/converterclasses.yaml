{{- /* These serve document conversions, so they are placed and isolated like `document` unless they say otherwise. */}}
{{- $optional := list "browser" "ocr" }}
{{- $inherited := list "nodeSelector" "tolerations" "affinity" "priorityClassName" "runtimeClassName" "podLabels" "podAnnotations" }}

{{- /* spec.paused is the operator's. As the chart never renders it, no upgrade resumes a paused class. */}}
{{- range $type, $own := merge (dict) .Values.converters (.Values.extraConverters | default dict) }}
{{- if or (not (has $type $optional)) $own.enabled }}
{{- $base := dict "image" (include "remold.image" (list $ (print "converter-" $type))) "imagePullPolicy" $.Values.image.pullPolicy }}
{{- $_ := set $base "caConfigMap" $.Values.trust.caConfigMap }}
{{- $placement := dict }}
{{- range $field, $value := $.Values.converters.document }}
{{- if and (has $type $optional) (has $field $inherited) (not (hasKey $own $field)) }}
{{- $_ := set $placement $field $value }}
{{- end }}
{{- end }}
{{- $spec := mergeOverwrite $base (deepCopy $.Values.converterDefaults) (deepCopy $placement) (omit (deepCopy $own) "enabled") }}
{{- /* A film can take hours, so one slot stays free for other accounts. 4 is the CRD's default. */}}
{{- if and (eq $type "video") (not $spec.maxConcurrentPerAccount) }}
{{- $_ := sub ($spec.maxConcurrent | default 4) 1 | max 1 | set $spec "maxConcurrentPerAccount" }}
{{- end }}
---
apiVersion: remold.dev/v1alpha1
kind: ConverterClass
metadata:
  name: {{ quote $type }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "remold.labels" (list $ "converter") | nindent 4 }}
spec:
  {{- include "remold.pullSecrets" $ | nindent 2 }}
  {{- range $field, $value := $spec }}
  {{- /* A zero is kept: `standby: 0` means something. */}}
  {{- if or $value (eq $field "standby") }}
  {{- dict $field $value | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
{{- end }}
{{- end }}
