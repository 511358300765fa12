{{- define "remold.valkey.pod" -}}
containers:
  - name: valkey
    image: {{ quote .Values.valkey.image }}
    # The password goes in by a file, to keep it off the command line.
    command:
      - sh
      - -ec
      - |
        echo "requirepass $VALKEY_PASSWORD" >/tmp/valkey.conf
        exec valkey-server /tmp/valkey.conf --dir /data --stop-writes-on-bgsave-error no
    env:
      - name: VALKEY_PASSWORD
        {{ include "remold.secret" (list . "valkeyPassword") }}
    ports: [{ name: valkey, containerPort: 6379 }]
    {{- include "remold.server.probes" 6379 | nindent 4 }}
    resources: {{- toYaml .Values.valkey.resources | nindent 6 }}
    {{- include "remold.containerSecurity" . | nindent 4 }}
    volumeMounts:
      - { name: data, mountPath: /data }
      - { name: tmp, mountPath: /tmp }
{{- end }}

{{- if .Values.valkey.enabled }}
{{- include "remold.server" (dict "root" . "name" "valkey" "port" 6379 "pod" (include "remold.valkey.pod" .)) }}
{{- end }}
