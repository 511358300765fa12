{{/*
The Deployment and the disruption budget of the API or the controller.
Takes a dict of root, component, ports (by name), probePort, and env (the text of its own variables).
*/}}
{{- define "remold.program" -}}
{{- $root := .root }}{{ $values := get $root.Values .component }}{{ $ca := $root.Values.trust.caConfigMap -}}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "remold.metadata" (list $root .component) | nindent 2 }}
spec:
  replicas: {{ $values.replicas }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: {{- include "remold.selector" .component | nindent 6 }}
  template:
    {{- include "remold.pod" (list $root .component $values) | nindent 4 }}
      serviceAccountName: remold-{{ .component }}
      terminationGracePeriodSeconds: {{ $root.Values.settings.drainSeconds | ceil | int | add 10 }}
      topologySpreadConstraints:
        {{- with $values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "remold.selector" .component | nindent 14 }}
        {{- end }}
      containers:
        - name: {{ .component }}
          image: {{ include "remold.image" (list $root "remold") | quote }}
          imagePullPolicy: {{ $root.Values.image.pullPolicy }}
          args: [node, {{ .component }}/main.ts]
          ports:
            {{- range $name, $port := .ports }}
            - { name: {{ $name }}, containerPort: {{ $port }} }
            {{- end }}
          env:
            {{- include "remold.environment" $root | trim | nindent 12 }}
            {{- .env | nindent 12 }}
            {{- with $values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          # Both paths speak of this process alone. An outage of MongoDB or the store restarts nothing.
          startupProbe:
            httpGet: { path: /healthz, port: {{ .probePort }} }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /readyz, port: {{ .probePort }} }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 5
          livenessProbe:
            httpGet: { path: /healthz, port: {{ .probePort }} }
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          # Services keep sending calls for a moment after a pod starts to end.
          lifecycle:
            preStop: { exec: { command: [sleep, '5'] } }
          resources: {{- toYaml $values.resources | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          {{- include "remold.containerSecurity" . | nindent 10 }}
          {{- $mounts := $values.extraVolumeMounts }}{{ $volumes := $values.extraVolumes }}
          {{- if $ca }}
          {{- $mounts = append $mounts (dict "name" "ca" "mountPath" "/etc/remold/ca" "readOnly" true) }}
          {{- $volumes = append $volumes (dict "name" "ca" "configMap" (dict "name" $ca)) }}
          {{- end }}
      {{- if $volumes }}
          volumeMounts: {{- toYaml $mounts | nindent 12 }}
      volumes: {{- toYaml $volumes | nindent 8 }}
      {{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "remold.metadata" (list $root .component) | nindent 2 }}
spec:
  maxUnavailable: {{ $values.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "remold.selector" .component | nindent 6 }}
{{- end }}
