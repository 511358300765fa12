{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "remold.metadata" (list . "worker") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "remold.selector" "worker" | nindent 6 }}
  policyTypes: [Ingress, Egress]
  egress:
    - to:
        - podSelector:
            matchLabels: {{- include "remold.selector" "controller" | nindent 14 }}
      ports: [{ port: {{ .Values.settings.gatewayPort }}, protocol: TCP }]
    {{- if .Values.seaweedfs.enabled }}
    - to:
        - podSelector:
            matchLabels: {{- include "remold.selector" "seaweedfs" | nindent 14 }}
      ports: [{ port: 8333, protocol: TCP }]
    {{- end }}
    {{- with concat .Values.networkPolicy.dnsEgress .Values.networkPolicy.storeEgress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "remold.metadata" (list . "gateway") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "remold.selector" "controller" | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- include "remold.selector" "worker" | nindent 14 }}
      ports: [{ port: {{ .Values.settings.gatewayPort }}, protocol: TCP }]
    # A policy closes every port of the pod that it does not name, and Prometheus may be anywhere.
    - ports: [{ port: {{ .Values.settings.metricsPort }}, protocol: TCP }]
{{- end }}
