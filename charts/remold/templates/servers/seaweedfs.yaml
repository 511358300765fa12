{{/* Three quarters of a Kubernetes quantity, as Go reads a size. */}}
{{- define "remold.seaweedfs.heap" -}}
{{- $unit := regexFind "[A-Za-z]+$" (toString .) }}
{{- $decimal := dict "" 1 "m" 0.001 "k" 1e3 "M" 1e6 "G" 1e9 "T" 1e12 "P" 1e15 }}
{{- $binary := dict "Ki" 0x400 "Mi" 0x100000 "Gi" 0x40000000 "Ti" 0x10000000000 "Pi" 0x4000000000000 }}
{{- divf (mulf (toString . | trimSuffix $unit) (get (merge $decimal $binary) $unit) 0.75) 0x100000 | int64 }}MiB
{{- end }}

{{- define "remold.seaweedfs.pod" -}}
{{- $flags := .Values.seaweedfs.extraArgs | default list }}
{{- /* weed ends at a flag that it does not know, and the values may pin a version from before this one. */}}
{{- if regexMatch `:(3\.\d+|4\.([0-3]\d|4[0-2]))([_@-].*)?$` .Values.seaweedfs.image }}
{{- $flags = without $flags "-s3.port.lance=0" }}
{{- end -}}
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
      {{- range $flags }}
      - {{ quote . }}
      {{- end }}
    workingDir: /data
    env:
      {{- include "remold.storeCredentials" . | nindent 6 }}
      # Without a signing key, the gRPC port beside the S3 port takes new identities from anyone.
      - name: WEED_JWT_FILER_SIGNING_KEY
        {{ include "remold.secret" (list . "seaweedfsSigningKey") }}
      # It would take 7 volumes at a time, and find no room on a disk below 8 GB.
      - { name: WEED_MASTER_VOLUME_GROWTH_COPY_1, value: '1' }
      {{- with dig "resources" "limits" "memory" "" .Values.seaweedfs }}
      # Go does not see the container's limit, and lets its heap double between two collections.
      - { name: GOMEMLIMIT, value: {{ include "remold.seaweedfs.heap" . }} }
      {{- end }}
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
