{{- with .Values.ingress }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "remold.metadata" (list $ "api") | nindent 2 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .tls }}
  tls: {{- toYaml . | nindent 4 }}
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: remold-api, port: { name: http } } }
    {{- if and $.Values.seaweedfs.enabled .storeHost }}
    - host: {{ quote .storeHost }}
      http:
        paths:
          - path: /{{ $.Values.settings.s3Bucket }}
            pathType: Prefix
            backend: { service: { name: remold-seaweedfs, port: { name: seaweedfs } } }
    {{- end }}
{{- end }}
{{- end }}
