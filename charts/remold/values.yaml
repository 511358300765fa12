image:
  # -- The registry and path that `make images` pushed to.
  registry: localhost/remold
  # -- The tag of all six images. Empty means the chart's `appVersion`.
  tag: ''
  # -- When to pull them.
  pullPolicy: IfNotPresent
  # -- Names of Secrets for pulling every image of the chart.
  pullSecrets: []

api:
  # -- Annotations of the ServiceAccount, such as a cloud role for the object store.
  serviceAccountAnnotations: {}

controller:
  # -- Annotations of the ServiceAccount, such as a cloud role for the object store.
  serviceAccountAnnotations: {}

converterDefaults: {}

converters:
  image:
    timeoutSeconds: 1800
    maxConcurrent: 8
    standby: 2
    maxConversionsPerJob: 1
    workVolumeSize: 10Gi
    resources:
      requests: { cpu: 100m, memory: 256Mi }
      limits: { cpu: 2, memory: 3Gi }
  audio:
    timeoutSeconds: 7200
    maxConcurrent: 4
    standby: 1
    maxConversionsPerJob: 1
    workVolumeSize: 20Gi
    resources:
      requests: { cpu: 100m, memory: 128Mi }
      limits: { cpu: 2, memory: 1Gi }
  video:
    timeoutSeconds: 43200
    maxConcurrent: 2
    standby: 1
    maxConversionsPerJob: 1
    workVolumeSize: 20Gi
    resources:
      requests: { cpu: 250m, memory: 512Mi }
      limits: { cpu: 4, memory: 4Gi }
  document:
    timeoutSeconds: 3600
    maxConcurrent: 4
    standby: 1
    maxConversionsPerJob: 1
    workVolumeSize: 20Gi
    resources:
      requests: { cpu: 100m, memory: 512Mi }
      limits: { cpu: 2, memory: 3Gi }
  archive:
    timeoutSeconds: 7200
    maxConcurrent: 4
    standby: 1
    maxConversionsPerJob: 1
    workVolumeSize: 30Gi
    resources:
      requests: { cpu: 100m, memory: 128Mi }
      limits: { cpu: 2, memory: 2Gi }
