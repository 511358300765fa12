{{- define "remold.mongodb.pod" -}}
terminationGracePeriodSeconds: 60
containers:
  - name: mongodb
    image: {{ quote .Values.mongodb.image }}
    # A replica set with passwords needs a key file. With one member, nobody else has to know it.
    command:
      - sh
      - -ec
      - |
        (umask 077 && head -c 48 /dev/urandom | base64 >/tmp/keyfile)
        exec mongod --dbpath /data/db --bind_ip_all --replSet remold --keyFile /tmp/keyfile --quiet \
          {{- if contains ":" (toString .Values.settings.host) }}
          --ipv6 \
          {{- end }}
          --setParameter shutdownTimeoutMillisForSignaledShutdown=0 --setParameter transactionLifetimeLimitSeconds=10
    env:
      - { name: HOME, value: /tmp }
      # The image sets 0, which turns on TCMalloc's per-CPU caches. With those, mongod does not run on Linux 6.19.
      - { name: GLIBC_TUNABLES, value: glibc.pthread.rseq=1 }
      - name: MONGODB_PASSWORD
        {{ include "remold.secret" (list . "mongodbPassword") }}
    ports: [{ name: mongodb, containerPort: 27017 }]
    # Only a client on localhost may set up an empty server, and a startup probe runs until it has succeeded once.
    startupProbe:
      exec: { command: [mongosh, --quiet, --norc, --file, /etc/remold/set-up.js] }
      periodSeconds: 3
      timeoutSeconds: 120
      failureThreshold: 400
    {{- include "remold.server.liveness" 27017 | nindent 4 }}
    resources: {{- toYaml .Values.mongodb.resources | nindent 6 }}
    {{- include "remold.containerSecurity" . | nindent 4 }}
    volumeMounts:
      - { name: data, mountPath: /data/db }
      - { name: tmp, mountPath: /tmp }
      - { name: config, mountPath: /etc/remold }
      - { name: config, mountPath: /etc/mongosh.conf, subPath: mongosh.conf }
{{- end }}

{{- if .Values.mongodb.enabled }}
{{- $callsNobody := dict "forceDisableTelemetry" true "updateURL" "" "snippetIndexSourceURLs" "" }}
{{- $config := dict "set-up.js" (.Files.Get "files/set-up-mongodb.js") "mongosh.conf" (dict "mongosh" $callsNobody | toYaml) }}
{{- include "remold.server" (dict "root" . "name" "mongodb" "port" 27017 "config" $config "pod" (include "remold.mongodb.pod" .)) }}
{{- end }}
