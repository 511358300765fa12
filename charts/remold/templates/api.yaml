{{- define "remold.api.environment" -}}
- name: REMOLD_ADMIN_TOKEN
  {{ include "remold.secret" (list . "adminToken") }}
- name: REMOLD_ADMIN_READ_TOKEN
  {{ include "remold.secret" (list . "adminReadToken") }}
{{- if .Values.valkey.enabled }}
- name: VALKEY_PASSWORD
  {{ include "remold.secret" (list . "valkeyPassword") }}
- name: REMOLD_REDIS_URL
  value: redis://:$(VALKEY_PASSWORD)@remold-valkey:6379
{{- else }}
- name: REMOLD_REDIS_URL
  {{ include "remold.secret" (list . "redisUrl") }}
{{- end }}
{{- end }}

{{- $ports := dict "http" .Values.settings.port "admin" .Values.settings.adminPort }}
{{- $env := include "remold.api.environment" . }}
{{- include "remold.program" (dict "root" . "component" "api" "ports" $ports "probePort" "http" "env" $env) }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "remold.metadata" (list . "api") | nindent 2 }}
  {{- with .Values.api.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.api.service.type }}
  selector: {{- include "remold.selector" "api" | nindent 4 }}
  ports:
    - { name: http, port: {{ $ports.http }}, targetPort: http }
---
apiVersion: v1
kind: Service
metadata: {{- include "remold.metadata" (list . "admin") | nindent 2 }}
spec:
  selector: {{- include "remold.selector" "api" | nindent 4 }}
  ports:
    - { name: admin, port: {{ $ports.admin }}, targetPort: admin }
