{{/*
A Job that runs files/NAME.ts at a hook, with rights that last only as long as it does.
Takes a dict of root, name, hooks, seconds (its deadline) and rules (the text of its Role's rules).
*/}}
{{- define "remold.hook" -}}
{{- $root := .root }}
{{- $annotations := dict "helm.sh/hook" .hooks "helm.sh/hook-delete-policy" "before-hook-creation,hook-succeeded" }}
{{- $metadata := include "remold.metadata" (list $root .name) | fromYaml | merge (dict "annotations" $annotations) }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- toYaml $metadata | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: remold-{{ .name }} }
subjects:
  - { kind: ServiceAccount, name: remold-{{ .name }}, namespace: {{ $root.Release.Namespace | quote }} }
---
{{- $_ := set $annotations "helm.sh/hook-weight" "1" }}
apiVersion: batch/v1
kind: Job
metadata: {{- set $metadata "annotations" $annotations | toYaml | nindent 2 }}
spec:
  backoffLimit: 3
  activeDeadlineSeconds: {{ .seconds }}
  ttlSecondsAfterFinished: 600
  template:
    {{- include "remold.hookPod" (list $root .name) | nindent 4 }}
      serviceAccountName: remold-{{ .name }}
      containers:
        - {{ include "remold.scriptContainer" (list $root .name) | indent 10 | trim }}
          env:
            - name: NAMESPACE
              valueFrom: { fieldRef: { fieldPath: metadata.namespace } }
{{- end }}
