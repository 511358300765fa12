{{- /* Helm never upgrades CRDs, and an old one would drop or refuse new fields. It renders nothing. */}}
{{- range $path, $_ := .Files.Glob "crds/*.yaml" }}
{{- $ours := $.Files.Get $path | fromYaml }}
{{- with lookup $ours.apiVersion $ours.kind "" $ours.metadata.name }}
{{- $theirs := (first .spec.versions).schema.openAPIV3Schema.properties }}
{{- range $part, $schema := pick (first $ours.spec.versions).schema.openAPIV3Schema.properties "spec" "status" }}
{{- range $field, $_ := $schema.properties }}
{{- if not (hasKey (get $theirs $part).properties $field) }}
{{- $remedy := "helm show crds CHART | kubectl apply --server-side --force-conflicts -f -" }}
{{- fail (printf "The CRD %s in the cluster lacks %s.%s. Nothing was changed. Apply this chart's CRDs first: %s" $ours.metadata.name $part $field $remedy) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
