{{/* A namespace holds one installation, so names are fixed: any later release finds the kept volumes and secrets. */}}

{{/* Takes a component's name. */}}
{{- define "remold.selector" -}}
app.kubernetes.io/name: remold
app.kubernetes.io/component: {{ . }}
{{- end }}

{{/* Takes (list $ component). */}}
{{- define "remold.labels" -}}
{{- $root := first . -}}
{{ include "remold.selector" (last .) }}
app.kubernetes.io/instance: {{ $root.Release.Name | quote }}
app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $root.Release.Service }}
{{- end }}

{{/* The metadata of the object remold-COMPONENT. Takes (list $ component). */}}
{{- define "remold.metadata" -}}
name: remold-{{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels: {{- include "remold.labels" . | nindent 2 }}
{{- end }}

{{/* One of Remold's own images. Takes (list $ name). */}}
{{- define "remold.image" -}}
{{- $root := first . -}}
{{ $root.Values.image.registry }}/{{ last . }}:{{ $root.Values.image.tag | default $root.Chart.AppVersion }}
{{- end }}

{{- define "remold.pullSecrets" -}}
{{- with .Values.image.pullSecrets -}}
imagePullSecrets: [{{ range . }}{ name: {{ quote . }} }, {{ end }}]
{{- end }}
{{- end }}
