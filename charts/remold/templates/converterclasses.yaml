{{- /* spec.paused is the operator's. As the chart never renders it, no upgrade resumes a paused class. */}}
{{- range $type, $own := .Values.converters }}
{{- $base := dict "image" (include "remold.image" (list $ (print "converter-" $type))) "imagePullPolicy" $.Values.image.pullPolicy }}
{{- $_ := set $base "caConfigMap" $.Values.trust.caConfigMap }}
{{- $spec := mergeOverwrite $base (deepCopy $.Values.converterDefaults) (deepCopy $own) }}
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
