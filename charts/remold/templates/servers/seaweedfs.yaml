{{- define "remold.seaweedfs.pod" -}}
containers:
  - name: seaweedfs
    image: {{ quote .Values.seaweedfs.image }}
    command:
      - weed
      - -logtostderr=true
      - server
      - -dir=/data
      # Master, volume server and filer ask for no credentials, so they stay on the pod's loopback.
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.peers=none
      - -master.telemetry=false
      - -master.volumeSizeLimitMB=1024
      - -volume.max=0
      - -volume.preStopSeconds=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port=8333
      - -s3.port.iceberg=0
    workingDir: /data
    env:
      {{- include "remold.storeCredentials" . | nindent 6 }}
      # Without a signing key, the gRPC port beside the S3 port takes new identities from anyone.
      - name: WEED_JWT_FILER_SIGNING_KEY
        {{ include "remold.secret" (list . "seaweedfsSigningKey") }}
      # It would take 7 volumes at a time, and find no room on a disk below 8 GB.
      - { name: WEED_MASTER_VOLUME_GROWTH_COPY_1, value: '1' }
    ports: [{ name: s3, containerPort: 8333 }]
    {{- include "remold.server.probes" 8333 | nindent 4 }}
    resources: {{- toYaml .Values.seaweedfs.resources | nindent 6 }}
    {{- include "remold.containerSecurity" . | nindent 4 }}
    volumeMounts:
      - { name: data, mountPath: /data }
      - { name: tmp, mountPath: /tmp }
{{- end }}

{{- if .Values.seaweedfs.enabled }}
{{- include "remold.server" (dict "root" . "name" "seaweedfs" "port" 8333 "public" true "pod" (include "remold.seaweedfs.pod" .)) }}
{{- end }}
