{{- /* Takes (list $ component labels). */}}
{{- define "remold.monitoring.metadata" -}}
{{- include "remold.metadata" (initial .) | fromYaml | merge (dict "labels" (deepCopy (last .))) | toYaml }}
{{- end }}

{{- with .Values.monitoring }}
{{- if .serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "remold.monitoring.metadata" (list $ "metrics" .serviceMonitor.labels) | nindent 2 }}
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: remold }
  endpoints:
    - { port: admin, interval: {{ .serviceMonitor.interval }} }
    - { port: metrics, interval: {{ .serviceMonitor.interval }} }
{{- end }}
{{- if .prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "remold.monitoring.metadata" (list $ "alerts" .prometheusRule.labels) | nindent 2 }}
spec: {{- $.Files.Get "files/alerts.yaml" | required "files/alerts.yaml is missing" | nindent 2 }}
{{- end }}
{{- if .dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "remold.monitoring.metadata" (list $ "dashboard" .dashboard.labels) | nindent 2 }}
data:
  remold.json: {{ $.Files.Get "files/dashboard.json" | required "files/dashboard.json is missing" | toJson }}
{{- end }}
{{- end }}
