# `make generate` makes values.schema.json and docs/chart-values.md from this file, and `settings` from core/settings.ts.

# Remold's own images.
image:
  # The registry and path that `make images` pushed to.
  registry: localhost/remold
  # The tag. Empty means the chart's `appVersion`.
  tag: ''
  # When to pull them.
  pullPolicy: IfNotPresent
  # Names of Secrets for pulling any image of the chart.
  pullSecrets: []

# Each names a key in a Secret of your own. What has no name is made once in the cluster, in the Secret
# `remold-generated`, unless it says otherwise.
secrets:
  # The bearer token of the admin port, 16 characters or more.
  adminToken: { name: '', key: admin-token }
  # A second admin token, which may only read.
  adminReadToken: { name: '', key: admin-read-token }
  # `ID:KEY,…`, each key 32 bytes in base64. The first seals passwords, and all of them open.
  sealingKeys: { name: '', key: sealing-keys }
  # The URL of an external MongoDB replica set. Needed when `mongodb.enabled` is false.
  mongodbUrl: { name: '', key: mongodb-url }
  # The URL of an external Valkey or Redis. Needed when `valkey.enabled` is false.
  redisUrl: { name: '', key: redis-url }
  # The object store's access key. For an external store, no name means the AWS SDK's default credential chain.
  s3AccessKeyId: { name: '', key: s3-access-key-id }
  # Its secret key.
  s3SecretAccessKey: { name: '', key: s3-secret-access-key }

# What Remold trusts beside the public certificate authorities.
trust:
  # A ConfigMap whose `ca.crt` the API, the controller and the workers trust.
  caConfigMap: ''

# The REST API and the admin port.
api:
  # How many run.
  replicas: 2
  # CPU and memory of a replica.
  resources: { requests: { cpu: 100m, memory: 256Mi }, limits: { memory: 768Mi } }
  # How many replicas a node drain may take at once.
  maxUnavailable: 1
  # Annotations of its ServiceAccount, such as a cloud role for the object store.
  serviceAccountAnnotations: {}
  # More environment variables, as in a container.
  extraEnv: []
  # More volumes, as in a pod.
  extraVolumes: []
  # Their mounts, as in a container.
  extraVolumeMounts: []
  # As in a pod. Without any, replicas prefer different nodes.
  topologySpreadConstraints: []
  # Merged into the pod's security context. Set the ids to `null` where the platform assigns them.
  podSecurityContext: { runAsUser: 1000, runAsGroup: 1000 }
  # Labels that its node must have.
  nodeSelector: {}
  # As in a pod.
  tolerations: []
  # As in a pod.
  affinity: {}
  # The PriorityClass of its pods.
  priorityClassName: ''
  # More labels for its pods.
  podLabels: {}
  # Annotations for its pods.
  podAnnotations: {}
  service:
    # The type of the public Service. The admin Service is always a ClusterIP.
    type: ClusterIP
    # Its annotations.
    annotations: {}

# The controller and the workers' gateway.
controller:
  # How many run. One leads, and all serve workers.
  replicas: 2
  # CPU and memory of a replica.
  resources: { requests: { cpu: 100m, memory: 256Mi }, limits: { memory: 1Gi } }
  # How many replicas a node drain may take at once.
  maxUnavailable: 1
  # Annotations of its ServiceAccount, such as a cloud role for the object store.
  serviceAccountAnnotations: {}
  # More environment variables, as in a container.
  extraEnv: []
  # More volumes, as in a pod.
  extraVolumes: []
  # Their mounts, as in a container.
  extraVolumeMounts: []
  # As in a pod. Without any, replicas prefer different nodes.
  topologySpreadConstraints: []
  # Merged into the pod's security context. Set the ids to `null` where the platform assigns them.
  podSecurityContext: { runAsUser: 1000, runAsGroup: 1000 }
  # Labels that its node must have.
  nodeSelector: {}
  # As in a pod.
  tolerations: []
  # As in a pod.
  affinity: {}
  # The PriorityClass of its pods.
  priorityClassName: ''
  # More labels for its pods.
  podLabels: {}
  # Annotations for its pods.
  podAnnotations: {}

# Fields for every class, such as `runtimeClassName` or `nodeSelector`. A field under `converters` wins.
converterDefaults: {}

# The spec of each ConverterClass. Timeouts and work volumes leave room for an input of 2 GB.
# Unless it is set, `maxConcurrentPerAccount` of `video` is one below its `maxConcurrent`, and at least 1.
# `browser` and `ocr` are left out with `enabled: false`. Each takes the `nodeSelector`, `tolerations`, `affinity`,
# `priorityClassName`, `runtimeClassName`, `podLabels` and `podAnnotations` of `document` unless it has its own.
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
    standby: 2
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
  browser:
    enabled: true
    timeoutSeconds: 600
    maxConcurrent: 4
    standby: 1
    maxConversionsPerJob: 1
    workVolumeSize: 10Gi
    resources:
      requests: { cpu: 100m, memory: 512Mi }
      limits: { cpu: 2, memory: 3Gi }
  ocr:
    enabled: true
    timeoutSeconds: 14400
    maxConcurrent: 2
    standby: 1
    maxConversionsPerJob: 1
    workVolumeSize: 20Gi
    resources:
      requests: { cpu: 100m, memory: 256Mi }
      limits: { cpu: 4, memory: 4Gi }

# Classes of your own, by name. Each has an `image`, `converts` and perhaps `formats`, and may have any field above.
extraConverters: {}

# An Ingress for the API and the bundled store. The admin port is never part of it.
ingress:
  # Makes the Ingress.
  enabled: false
  # Its IngressClass. Empty means the cluster's default.
  className: ''
  # Its annotations. Both hosts need a body limit of 2 GB, and finalize and `/v2/convert` a read timeout of some minutes.
  annotations: {}
  # The host name of the API.
  host: ''
  # The host name of the bundled store, to which clients upload. It sets `settings.s3PublicEndpoint` if that is empty.
  storeHost: ''
  # As in an Ingress. With any entry, the store's public endpoint is `https`.
  tls: []

# NetworkPolicies. They need a network plugin that enforces them.
networkPolicy:
  # Lets workers reach only DNS, the gateway and the store, only workers reach the gateway, and only Remold reach the bundled MongoDB, Valkey and clamd.
  enabled: true
  # Egress rules that lead workers to the cluster's DNS.
  dnsEgress:
    - to: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: kube-system } } }]
      ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
  # Egress rules that lead workers to an external store. Needed when `seaweedfs.enabled` is false.
  storeEgress: []
  # Egress rules that lead the API and the controller to Kubernetes and to external servers. With any, those two reach only these, their namespace, DNS, the store and where calls may go out to.
  serviceEgress: []

# Objects for the Prometheus Operator and for Grafana's dashboard sidecar.
monitoring:
  serviceMonitor:
    # Scrapes the API and the controller.
    enabled: false
    # The time between two scrapes.
    interval: 30s
    # Labels by which your Prometheus selects it.
    labels: {}
  prometheusRule:
    # Installs the alerts.
    enabled: false
    # Labels by which your Prometheus selects it.
    labels: {}
  dashboard:
    # Puts the dashboard in a ConfigMap.
    enabled: false
    # Labels by which Grafana finds it.
    labels: { grafana_dashboard: '1' }

# The pods that make the secrets, remove Jobs after an uninstall, and run `helm test`. They are placed like the controller.
hooks:
  # CPU and memory of each.
  resources: { requests: { cpu: 100m, memory: 128Mi }, limits: { memory: 256Mi } }
  # More labels for the pods.
  podLabels: {}
  # Annotations for the pods, such as one that keeps a service mesh's sidecar out.
  podAnnotations: {}

# The bundled MongoDB, a replica set of one.
mongodb:
  # Turn it off to use `secrets.mongodbUrl`.
  enabled: true
  # Its image.
  image: mongo:8.0
  # Its CPU and memory.
  resources: { requests: { cpu: 100m, memory: 512Mi }, limits: { memory: 2Gi } }
  persistence:
    # The size of its volume, at the first install.
    size: 10Gi
    # The StorageClass, at the first install. Empty means the cluster's default.
    storageClassName: ''
    # A claim of your own to use instead.
    existingClaim: ''
  # Merged into the pod's security context. Set the ids to `null` where the platform assigns them.
  podSecurityContext: { runAsUser: 999, runAsGroup: 999, fsGroup: 999 }
  # Labels that its node must have.
  nodeSelector: {}
  # As in a pod.
  tolerations: []
  # As in a pod.
  affinity: {}
  # The PriorityClass of its pods.
  priorityClassName: ''
  # More labels for its pods.
  podLabels: {}
  # Annotations for its pods.
  podAnnotations: {}

# The bundled Valkey, which holds only rate counters.
valkey:
  # Turn it off to use `secrets.redisUrl`.
  enabled: true
  # Its image.
  image: valkey/valkey:9.0-alpine
  # Its CPU and memory.
  resources: { requests: { cpu: 25m, memory: 32Mi }, limits: { memory: 256Mi } }
  persistence:
    # The size of its volume, at the first install.
    size: 1Gi
    # The StorageClass, at the first install. Empty means the cluster's default.
    storageClassName: ''
    # A claim of your own to use instead.
    existingClaim: ''
  # Merged into the pod's security context. Set the ids to `null` where the platform assigns them.
  podSecurityContext: { runAsUser: 999, runAsGroup: 999, fsGroup: 999 }
  # Labels that its node must have.
  nodeSelector: {}
  # As in a pod.
  tolerations: []
  # As in a pod.
  affinity: {}
  # The PriorityClass of its pods.
  priorityClassName: ''
  # More labels for its pods.
  podLabels: {}
  # Annotations for its pods.
  podAnnotations: {}

# The bundled object store.
seaweedfs:
  # Turn it off to use the store that the `settings.s3…` values name.
  enabled: true
  # Its image.
  image: chrislusf/seaweedfs:4.44
  # More flags for `weed server`. The default needs 4.43, and is left out if the image's tag is an older version.
  extraArgs: [-s3.port.lance=0]
  # Its CPU and memory. `GOMEMLIMIT` is three quarters of the memory limit.
  resources: { requests: { cpu: 100m, memory: 256Mi }, limits: { memory: 4Gi } }
  persistence:
    # The size of its volume, at the first install.
    size: 100Gi
    # The StorageClass, at the first install. Empty means the cluster's default.
    storageClassName: ''
    # A claim of your own to use instead.
    existingClaim: ''
  # Merged into the pod's security context. Set the ids to `null` where the platform assigns them.
  podSecurityContext: { runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000 }
  # Labels that its node must have.
  nodeSelector: {}
  # As in a pod.
  tolerations: []
  # As in a pod.
  affinity: {}
  # The PriorityClass of its pods.
  priorityClassName: ''
  # More labels for its pods.
  podLabels: {}
  # Annotations for its pods.
  podAnnotations: {}

# The bundled malware scanner.
clamd:
  # Turn it off to use `settings.clamdHost`.
  enabled: true
  # Its image.
  image: clamav/clamav-debian:1.4
  # Its CPU and memory.
  resources: { requests: { cpu: 100m, memory: 1536Mi }, limits: { memory: 4Gi } }
  # How many files it scans at once.
  maxThreads: 8
  # Decodes pictures, to find known phishing lures by their look. It takes most of a large photo's scan.
  scanImageFuzzyHash: true
  # The size limit of the volume on which it keeps and unpacks the files that it scans.
  spoolSize: 40Gi
  freshclam:
    # Keeps the signatures current. Without it they stay those of the first image.
    enabled: true
    # The time between two looks for new signatures.
    intervalSeconds: 7200
    # Lines for freshclam.conf. Use `PrivateMirror` or `HTTPProxyServer` where there is no direct way out.
    config: [DatabaseMirror database.clamav.net]
    # Its CPU and memory. It loads new signatures once, to test them.
    resources: { requests: { cpu: 10m, memory: 32Mi }, limits: { memory: 2Gi } }
  persistence:
    # The size of its volume, at the first install.
    size: 2Gi
    # The StorageClass, at the first install. Empty means the cluster's default.
    storageClassName: ''
    # A claim of your own to use instead.
    existingClaim: ''
  # Merged into the pod's security context. Set the ids to `null` where the platform assigns them.
  podSecurityContext: { runAsUser: 1000, runAsGroup: 1000, fsGroup: 1000 }
  # Labels that its node must have.
  nodeSelector: {}
  # As in a pod.
  tolerations: []
  # As in a pod.
  affinity: {}
  # The PriorityClass of its pods.
  priorityClassName: ''
  # More labels for its pods.
  podLabels: {}
  # Annotations for its pods.
  podAnnotations: {}

# The settings of the API and the controller. An empty one is left unset, or filled in for a bundled server.
settings:
  # The address that every port binds to.
  host: 0.0.0.0
  # The least level that is logged.
  logLevel: info
  # The database. Without it, the one in the URL, else `remold`.
  mongodbDatabase: ''
  # The object store, as the API and the controller reach it. Unset for AWS.
  s3Endpoint: ''
  # The store in the addresses that clients get, if it differs.
  s3PublicEndpoint: ''
  # The store in the addresses that workers get, if it differs.
  s3WorkerEndpoint: ''
  # The bucket. Credentials come from the default chain of the AWS SDK.
  s3Bucket: remold
  # The region of the bucket.
  s3Region: us-east-1
  # Puts the bucket in the path of an address, not in its host.
  s3ForcePathStyle: true
  # Makes the bucket if it is missing.
  s3CreateBucket: false
  # Admits the keys of free accounts, under the free limits.
  allowFreeTier: false
  # The life of an upload address.
  uploadAddressSeconds: 900
  # How long after that an upload may still arrive and be finalized.
  uploadGraceSeconds: 14400
  # The life of an uploaded file.
  inputRetentionSeconds: 86400
  # The life of an output.
  outputRetentionSeconds: 604800
  # The life of an output of a free account.
  freeOutputRetentionSeconds: 86400
  # How long a finished conversion can still be read.
  recordRetentionSeconds: 2592000
  # How long a conversion may wait before it fails.
  queueDeadlineSeconds: 86400
  # Unfinished Conversions of one account and class in Kubernetes. More wait in MongoDB.
  maxResourcesPerAccount: 500
  # Unfinished Conversions in Kubernetes, over all accounts.
  maxResources: 2000
  # CIDR ranges, with commas, that calls may go out to although they are not public.
  outboundAllow: ''
  # Lets clients import an input from an address.
  allowImports: true
  # Lets clients export an output to an address.
  allowExports: true
  # Lets clients get events by webhook.
  allowWebhooks: true
  # Lets a web page load its links, where the client asks for that.
  allowFetchLinks: true
  # The public port: REST, its docs and the probes.
  port: 8080
  # The admin port: GraphQL, the console and metrics.
  adminPort: 8081
  # The malware scanner.
  clamdHost: ''
  # Its TCP port.
  clamdPort: 3310
  # Scans that a replica runs at once, of which one account gets half. Keep their sum within clamd's threads.
  scanSlots: 4
  # Uploads and imports that pass through a replica at once, with up to 15 MB each. One account gets half.
  transferSlots: 32
  # How long an import may take.
  importSeconds: 600
  # How long `/v2/convert` waits before its 504. Many clients give up at 300.
  convertWaitSeconds: 295
  # Unfinished conversions of one account. A create past it gets 429 `queue_full`.
  maxUnfinishedPerAccount: 100000
  # The request rate of a key that has none of its own.
  requestsPerMinute: 60
  # The conversion rate of a key that has none of its own.
  conversionsPerMinute: 5
  # How long calls in flight get to end after SIGTERM.
  drainSeconds: 25
  # The port that workers call.
  gatewayPort: 8082
  # That port, as workers reach it.
  gatewayUrl: ''
  # The port of the metrics and the probes.
  metricsPort: 8083
  # The account, with no rights, that workers run as.
  workerServiceAccount: remold-worker
  # How long a silent leader keeps the Lease.
  leaseSeconds: 15
  # The wait before the second attempt. It doubles for the third.
  retryBackoffSeconds: 5
  # How long a worker may be silent before its attempt is lost.
  heartbeatTimeoutSeconds: 90
  # How long a worker keeps trying an object store that is away.
  storePatienceSeconds: 120
  # The wait between claiming a standby and replacing it.
  standbyRefillSeconds: 0.5
  # How long a reusable Job waits for its next conversion.
  reuseLingerSeconds: 3
  # How long a finished Conversion stays in Kubernetes.
  resourceRetentionSeconds: 3600
  # How many finished Conversions stay in Kubernetes.
  maxFinishedResources: 1000
  # The time between two sweeps of expired files and records.
  sweepIntervalSeconds: 60
  # For how long a failed export is tried again.
  exportRetrySeconds: 3600
  # For how long a failed delivery to a webhook is tried again.
  webhookRetrySeconds: 86400
  # Pixels of an image, over all its frames, or of images that are joined.
  maxPixels: 268435456
  # Pages rendered to images, or merged.
  maxPages: 2000
  # Entries of an archive.
  maxArchiveEntries: 100000
  # The size of an archive, unpacked.
  maxUnpackedBytes: 10000000000
  # The size of an output.
  maxOutputBytes: 5000000000
