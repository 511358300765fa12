{{- define "remold.controller.environment" -}}
- name: REMOLD_POD_NAME
  valueFrom: { fieldRef: { fieldPath: metadata.name } }
{{- end }}

{{- $ports := dict "gateway" .Values.settings.gatewayPort "metrics" .Values.settings.metricsPort }}
{{- $env := include "remold.controller.environment" . }}
{{- include "remold.program" (dict "root" . "component" "controller" "ports" $ports "probePort" "metrics" "env" $env) }}
---
apiVersion: v1
kind: Service
metadata: {{- include "remold.metadata" (list . "gateway") | nindent 2 }}
spec:
  selector: {{- include "remold.selector" "controller" | nindent 4 }}
  ports:
    - { name: gateway, port: {{ $ports.gateway }}, targetPort: gateway }
---
apiVersion: v1
kind: Service
metadata: {{- include "remold.metadata" (list . "controller") | nindent 2 }}
spec:
  selector: {{- include "remold.selector" "controller" | nindent 4 }}
  ports:
    - { name: metrics, port: {{ $ports.metrics }}, targetPort: metrics }
