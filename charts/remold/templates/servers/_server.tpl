{{/*
The Service, NetworkPolicy and StatefulSet of a bundled server, with the volumes `data` and `tmp`.
Takes a dict of root, name, port and pod (the text of the rest of the pod's spec), and these if needed:
public (anyone may reach the port), tmpSize, config (files for the volume `config`).
*/}}
{{- define "remold.server" -}}
{{- $root := .root }}{{ $values := get $root.Values .name | deepCopy }}
{{- $metadata := include "remold.metadata" (list $root .name) }}{{ $selector := include "remold.selector" .name }}
{{- with .config }}
{{- $_ := toJson . | sha256sum | set $values.podAnnotations "remold.dev/config-checksum" }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- $metadata | nindent 2 }}
data: {{- toYaml . | nindent 2 }}
{{- end }}
---
apiVersion: v1
kind: Service
metadata: {{- $metadata | nindent 2 }}
spec:
  selector: {{- $selector | nindent 4 }}
  ports:
    - { name: {{ .name }}, port: {{ .port }} }
{{- if $root.Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- $metadata | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- $selector | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: {{ .port }}, protocol: TCP }]
      {{- if not .public }}
      from:
        {{- range list "api" "controller" }}
        - podSelector:
            matchLabels: {{- include "remold.selector" . | nindent 14 }}
        {{- end }}
      {{- end }}
{{- end }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- $metadata | nindent 2 }}
spec:
  serviceName: remold-{{ .name }}
  replicas: 1
  # Under OrderedReady, a pod that never became ready would block the upgrade that mends it.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- $selector | nindent 6 }}
  template:
    {{- $_ := merge $values (dict "podSecurityContext" (dict "fsGroupChangePolicy" "OnRootMismatch")) }}
    {{- include "remold.pod" (list $root .name $values) | nindent 4 }}
      automountServiceAccountToken: false
      {{- .pod | nindent 6 }}
      volumes:
        - { name: tmp, emptyDir: { sizeLimit: {{ .tmpSize | default "256Mi" }} } }
        {{- if .config }}
        - { name: config, configMap: { name: remold-{{ .name }} } }
        {{- end }}
  {{- with $values.persistence }}
  {{- if .existingClaim }}
        - { name: data, persistentVolumeClaim: { claimName: {{ quote .existingClaim }} } }
  {{- else }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        resources: { requests: { storage: {{ .size }} } }
        {{- with .storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
  {{- end }}
  {{- end }}
{{- end }}

{{/* Takes a port. The start may take 20 minutes: signatures load slowly, and journals are replayed. */}}
{{- define "remold.server.probes" -}}
startupProbe: { tcpSocket: { port: {{ . }} }, periodSeconds: 2, failureThreshold: 600 }
{{ include "remold.server.liveness" . }}
{{- end }}

{{- define "remold.server.liveness" -}}
livenessProbe: { tcpSocket: { port: {{ . }} }, periodSeconds: 30, timeoutSeconds: 10, failureThreshold: 6 }
{{- end }}
