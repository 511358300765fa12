{{- range $component := list "api" "controller" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "remold.metadata" (list $ $component) | nindent 2 }}
  {{- with (get $.Values $component).serviceAccountAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "remold.metadata" (list $ $component) | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: remold-{{ $component }} }
subjects:
  - { kind: ServiceAccount, name: remold-{{ $component }}, namespace: {{ $.Release.Namespace | quote }} }
{{- end }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ quote .Values.settings.workerServiceAccount }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "remold.labels" (list $ "worker") | nindent 4 }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "remold.metadata" (list $ "api") | nindent 2 }}
rules:
  - { apiGroups: [remold.dev], resources: [conversions], verbs: [create] }
  - { apiGroups: [remold.dev], resources: [converterclasses], verbs: [get, list, patch] }
  # The console says so when no controller leads.
  - { apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [remold-controller], verbs: [get] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "remold.metadata" (list $ "controller") | nindent 2 }}
rules:
  - { apiGroups: [remold.dev], resources: [conversions], verbs: [get, list, watch, create, patch, delete] }
  - { apiGroups: [remold.dev], resources: [converterclasses], verbs: [list, watch] }
  - { apiGroups: [remold.dev], resources: [conversions/status, converterclasses/status], verbs: [patch] }
  - { apiGroups: [batch], resources: [jobs], verbs: [get, list, watch, create, patch, delete] }
  - { apiGroups: [''], resources: [pods], verbs: [list, watch] }
  - { apiGroups: [''], resources: [events], verbs: [create, list] }
  - { apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update] }
  # The uid of its own namespace tells a deleted Conversion from a lost cluster.
  - { apiGroups: [''], resources: [namespaces], verbs: [get] }
---
# Workers prove which pod they are with a token, and only a cluster-wide right can review one.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: remold-controller-{{ .Release.Namespace }}
  labels: {{- include "remold.labels" (list $ "controller") | nindent 4 }}
rules:
  - { apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: remold-controller-{{ .Release.Namespace }}
  labels: {{- include "remold.labels" (list $ "controller") | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: remold-controller-{{ .Release.Namespace }} }
subjects:
  - { kind: ServiceAccount, name: remold-controller, namespace: {{ .Release.Namespace | quote }} }
