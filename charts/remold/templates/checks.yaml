{{- /* Refuses values that are each valid but do not fit together. It renders nothing. */}}
{{- with .Values }}
{{- $externals := list
  (list "mongodb" "secrets.mongodbUrl.name" .secrets.mongodbUrl.name)
  (list "valkey" "secrets.redisUrl.name" .secrets.redisUrl.name)
  (list "clamd" "settings.clamdHost" .settings.clamdHost) }}
{{- range $externals }}
{{- $bundled := (get $.Values (first .)).enabled }}
{{- if and $bundled (last .) }}
{{- fail (printf "%s names an external server, so set %s.enabled to false" (index . 1) (first .)) }}
{{- else if not (or $bundled (last .)) }}
{{- fail (printf "%s must be set when %s.enabled is false" (index . 1) (first .)) }}
{{- end }}
{{- end }}

{{- if and .seaweedfs.enabled .settings.s3Endpoint }}
{{- fail "settings.s3Endpoint names an external store, so set seaweedfs.enabled to false" }}
{{- end }}
{{- if and .seaweedfs.enabled (not .settings.s3ForcePathStyle) }}
{{- fail "settings.s3ForcePathStyle must be true for the bundled store" }}
{{- end }}
{{- if ne (empty .secrets.s3AccessKeyId.name) (empty .secrets.s3SecretAccessKey.name) }}
{{- fail "secrets.s3AccessKeyId.name and secrets.s3SecretAccessKey.name must be set together" }}
{{- end }}
{{- if and .networkPolicy.enabled (not .seaweedfs.enabled) (not .networkPolicy.storeEgress) }}
{{- fail "networkPolicy.storeEgress must say where the external store is, or workers cannot reach it" }}
{{- end }}

{{- if and .ingress.enabled (not .ingress.host) }}
{{- fail "ingress.host must be set when ingress.enabled is true" }}
{{- end }}
{{- if and .ingress.enabled .seaweedfs.enabled (not (or .ingress.storeHost .settings.s3PublicEndpoint)) }}
{{- fail "ingress.storeHost must be set, because clients upload straight to the bundled store" }}
{{- end }}
{{- end }}
