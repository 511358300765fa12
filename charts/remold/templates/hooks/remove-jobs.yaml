{{- /* Conversions stay, since deleting one cancels it. A later install runs the unfinished ones again. */}}
{{- $rules := "- { apiGroups: [batch], resources: [jobs], verbs: [deletecollection] }" }}
{{- include "remold.hook" (dict "root" . "name" "remove-jobs" "hooks" "post-delete" "seconds" 90 "rules" $rules) }}
