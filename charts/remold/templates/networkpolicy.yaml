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
{{- with .Values.networkPolicy.serviceEgress }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "remold.metadata" (list $ "egress") | nindent 2 }}
spec:
  podSelector:
    matchLabels: { app.kubernetes.io/name: remold }
    matchExpressions: [{ key: app.kubernetes.io/component, operator: In, values: [api, controller] }]
  policyTypes: [Egress]
  egress:
    - to: [{ podSelector: {} }]
    {{- concat . $.Values.networkPolicy.dnsEgress $.Values.networkPolicy.storeEgress | toYaml | nindent 4 }}
    {{- with $.Values.settings }}
    {{- /* A value that an older release's values lack is on by default. */}}
    {{- if list .allowImports .allowExports .allowWebhooks .allowFetchLinks | uniq | toJson | ne "[false]" }}
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: { cidr: '2000::/3' }
        - ipBlock: { cidr: '64:ff9b::/96' }
        {{- range .outboundAllow | default "" | nospace | splitList "," | compact }}
        - ipBlock: { cidr: {{ quote . }} }
        {{- end }}
    {{- end }}
    {{- end }}
{{- end }}
{{- end }}
