{{- define "remold.clamd.conf" -}}
Foreground yes
DatabaseDirectory /data
TemporaryDirectory /tmp/clamd
TCPSocket {{ .Values.settings.clamdPort }}
MaxThreads {{ .Values.clamd.maxThreads }}
MaxConnectionQueueLength 200
ReadTimeout 300
# Past a limit clamd would answer OK without scanning. With this it says so, and the file is refused.
AlertExceedsMax yes
# It would hash each file, and skip one that has the MD5 of an earlier clean one.
DisableCache yes
StreamMaxLength 2047M
MaxFileSize 2047M
MaxScanTime 1800000
# An archive counts with all that it unpacks to, and a compressed tar counts twice.
MaxScanSize {{ div (.Values.settings.maxUnpackedBytes | int64 | mul 2 | add 2000000000) 1048576 | add1 }}M
MaxFiles {{ .Values.settings.maxArchiveEntries | int64 | mul 2 }}
{{- if not .Values.clamd.scanImageFuzzyHash }}
ScanImageFuzzyHash no
{{- end }}
{{ end }}

{{- define "remold.freshclam.conf" -}}
DatabaseDirectory /data
NotifyClamd /etc/remold/clamd.conf
{{ join "\n" .Values.clamd.freshclam.config }}
{{ end }}

{{- define "remold.clamd.container" -}}
image: {{ quote .Values.clamd.image }}
{{ include "remold.containerSecurity" . }}
volumeMounts:
  - { name: data, mountPath: /data }
  - { name: tmp, mountPath: /tmp }
  - { name: config, mountPath: /etc/remold }
{{- end }}

{{- define "remold.clamd.pod" -}}
containers:
  - name: clamd
    # An empty volume gets the signatures that the image brings, so that the first start needs no download.
    # Under a uid that may not read them, clamd waits for freshclam's instead.
    # An emptyDir outlives its container, and a clamd that was killed leaves there the files that it was scanning.
    command:
      - sh
      - -ec
      - |
        trap exit TERM
        rm -rf /tmp/clamd
        mkdir /tmp/clamd
        has_signatures() { [ -e /data/main.cvd ] || [ -e /data/main.cld ]; }
        if [ -r /var/lib/clamav ] && ! { [ -e /data/.seeded ] && has_signatures; }; then
          find /var/lib/clamav -maxdepth 1 -type f ! -name freshclam.dat -exec cp -t /data {} +
        fi
        [ -e /data/.seeded ] || touch /data/.seeded
        until [ -r /var/lib/clamav ] || has_signatures; do
          echo "Waiting for freshclam: this user cannot read the image's signatures."
          sleep 2
        done
        exec clamd --config-file=/etc/remold/clamd.conf
    ports: [{ name: clamd, containerPort: {{ .Values.settings.clamdPort }} }]
    {{- include "remold.server.probes" .Values.settings.clamdPort | nindent 4 }}
    resources: {{- toYaml .Values.clamd.resources | nindent 6 }}
    {{- include "remold.clamd.container" . | nindent 4 }}
  {{- with .Values.clamd.freshclam }}
  {{- if .enabled }}
  - name: freshclam
    # A loop, as a container that ended over a failed download would take the scanner out of service.
    command:
      - sh
      - -c
      - |
        trap exit TERM
        until [ -e /data/.seeded ]; do sleep 1; done
        while true; do
          { freshclam --config-file=/etc/remold/freshclam.conf --stdout; sleep {{ int .intervalSeconds }}; } &
          wait
        done
    resources: {{- toYaml .resources | nindent 6 }}
    {{- include "remold.clamd.container" $ | nindent 4 }}
  {{- end }}
  {{- end }}
{{- end }}

{{- if .Values.clamd.enabled }}
{{- $config := dict "clamd.conf" (include "remold.clamd.conf" .) "freshclam.conf" (include "remold.freshclam.conf" .) }}
{{- $server := dict "root" . "name" "clamd" "port" .Values.settings.clamdPort "tmpSize" .Values.clamd.spoolSize }}
{{- include "remold.server" (merge $server (dict "config" $config "pod" (include "remold.clamd.pod" .))) }}
{{- end }}
