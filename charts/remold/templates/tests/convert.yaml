{{- $settings := include "remold.settings" . | fromJson }}
{{- $pod := include "remold.hookPod" (list . "test") | fromYaml }}
{{- $annotations := dict "helm.sh/hook" "test" "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $metadata := include "remold.metadata" (list . "test") | fromYaml }}
apiVersion: v1
kind: Pod
metadata: {{- merge $metadata (dict "annotations" $annotations) $pod.metadata | toYaml | nindent 2 }}
spec:
  {{- toYaml $pod.spec | nindent 2 }}
  automountServiceAccountToken: false
  activeDeadlineSeconds: 280
  containers:
    - {{ include "remold.scriptContainer" (list . "convert-sample") | indent 6 | trim }}
      env:
        - { name: API_URL, value: 'http://remold-api:{{ $settings.port }}/v1' }
        - { name: ADMIN_URL, value: 'http://remold-admin:{{ $settings.adminPort }}/graphql' }
        - name: ADMIN_TOKEN
          {{ include "remold.secret" (list . "adminToken") }}
        {{- if .Values.seaweedfs.enabled }}
        - { name: STORE_URL, value: {{ quote $settings.s3Endpoint }} }
        {{- end }}
  {{- with .Values.trust.caConfigMap }}
        - { name: NODE_EXTRA_CA_CERTS, value: /etc/remold/ca/ca.crt }
      volumeMounts: [{ name: ca, mountPath: /etc/remold/ca, readOnly: true }]
  volumes: [{ name: ca, configMap: { name: {{ quote . }} } }]
  {{- end }}
