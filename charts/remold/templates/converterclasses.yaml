{{- /* spec.paused is the operator's. As the chart never renders it, no upgrade resumes a paused class. */}}
{{- range $type, $own := .Values.converters }}
{{- $base := dict "image" (include "remold.image" (list $ (print "converter-" $type))) "imagePullPolicy" $.Values.image.pullPolicy }}
{{- $_ := set $base "caConfigMap" $.Values.trust.caConfigMap }}
{{- $spec := mergeOverwrite $base (deepCopy $.Values.converterDefaults) (deepCopy $own) }}
{{- /* A film can take hours, so one slot stays free for other accounts. 4 is the CRD's default. */}}
{{- if and (eq $type "video") (not $spec.maxConcurrentPerAccount) }}
{{- $_ := sub ($spec.maxConcurrent | default 4) 1 | max 1 | set $spec "maxConcurrentPerAccount" }}
{{- end }}
---
apiVersion: remold.dev/v1alpha1
kind: ConverterClass
metadata:
  name: {{ $type }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "remold.labels" (list $ "converter") | nindent 4 }}
spec:
  {{- include "remold.pullSecrets" $ | nindent 2 }}
  {{- range $field, $value := $spec }}
  {{- /* A zero is kept: `standby: 0` means something. */}}
  {{- if or $value (eq $field "standby") }}
  {{- dict $field $value | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
{{- end }}
