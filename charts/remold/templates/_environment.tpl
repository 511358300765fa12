{{/* The source of a variable: the user's Secret if `secrets.NAME` names one, else the generated. Takes (list $ NAME). */}}
{{- define "remold.secret" -}}
{{- $given := get (first .).Values.secrets (last .) | default dict -}}
{{- if $given.name -}}
valueFrom: { secretKeyRef: { name: {{ quote $given.name }}, key: {{ quote $given.key }} } }
{{- else -}}
{{- $key := last . | kebabcase | replace "s-3" "s3" -}}
valueFrom: { secretKeyRef: { name: remold-generated, key: {{ $key }} } }
{{- end }}
{{- end }}

{{- define "remold.storeCredentials" -}}
- name: AWS_ACCESS_KEY_ID
  {{ include "remold.secret" (list . "s3AccessKeyId") }}
- name: AWS_SECRET_ACCESS_KEY
  {{ include "remold.secret" (list . "s3SecretAccessKey") }}
{{- end }}

{{/* `settings` as JSON, with the empty ones filled in that the chart knows. */}}
{{- define "remold.settings" -}}
{{- $known := dict "gatewayUrl" (printf "http://remold-gateway:%d" (int .Values.settings.gatewayPort)) }}
{{- if .Values.clamd.enabled }}
{{- $_ := set $known "clamdHost" "remold-clamd" }}
{{- end }}
{{- if .Values.seaweedfs.enabled }}
{{- $public := "http://localhost:8333" }}
{{- if and .Values.ingress.enabled .Values.ingress.storeHost }}
{{- $public = printf "%s://%s" (empty .Values.ingress.tls | ternary "http" "https") .Values.ingress.storeHost }}
{{- end }}
{{- $inner := "http://remold-seaweedfs:8333" }}
{{- $_ := merge $known (dict "s3Endpoint" $inner "s3WorkerEndpoint" $inner "s3PublicEndpoint" $public "s3CreateBucket" true) }}
{{- end }}
{{- $settings := deepCopy .Values.settings }}
{{- range $name, $value := $known }}
{{- $_ := get $settings $name | default $value | set $settings $name }}
{{- end }}
{{- toJson $settings }}
{{- end }}

{{/* The variables that the API and the controller share. Each ignores the settings of the other. */}}
{{- define "remold.environment" -}}
{{- range $name, $value := include "remold.settings" . | fromJson }}
{{- if ne (toString $value) "" }}
- name: REMOLD_{{ regexReplaceAll "[A-Z]" $name "_$0" | upper }}
  {{- /* toJson, because a large number would otherwise be printed with an exponent. */}}
  value: {{ kindIs "string" $value | ternary $value (toJson $value) | quote }}
{{- end }}
{{- end }}
- name: REMOLD_NAMESPACE
  valueFrom: { fieldRef: { fieldPath: metadata.namespace } }
- name: REMOLD_SEALING_KEYS
  {{ include "remold.secret" (list . "sealingKeys") }}
{{- if .Values.mongodb.enabled }}
- name: MONGODB_PASSWORD
  {{ include "remold.secret" (list . "mongodbPassword") }}
- name: REMOLD_MONGODB_URL
  value: mongodb://remold:$(MONGODB_PASSWORD)@remold-mongodb:27017/remold?authSource=admin&directConnection=true
{{- else }}
- name: REMOLD_MONGODB_URL
  {{ include "remold.secret" (list . "mongodbUrl") }}
{{- end }}
{{- if or .Values.seaweedfs.enabled .Values.secrets.s3AccessKeyId.name }}
{{ include "remold.storeCredentials" . }}
{{- end }}
{{- if .Values.trust.caConfigMap }}
- { name: NODE_EXTRA_CA_CERTS, value: /etc/remold/ca/ca.crt }
{{- end }}
{{- end }}
