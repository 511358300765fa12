{{- /* Made in the cluster, not in a template: renders stay identical, and Helm never owns or deletes the Secret. */}}
{{- define "remold.make-secrets.rules" -}}
- { apiGroups: [''], resources: [secrets], verbs: [create] }
- { apiGroups: [''], resources: [secrets], resourceNames: [remold-generated], verbs: [get, update] }
{{- end }}

{{- $rules := include "remold.make-secrets.rules" . }}
{{- include "remold.hook" (dict "root" . "name" "make-secrets" "hooks" "pre-install,pre-upgrade" "seconds" 280 "rules" $rules) }}
