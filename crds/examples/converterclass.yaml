# The chart installs one class for each worker type. This one shows the fields that are most often changed.
apiVersion: remold.dev/v1alpha1
kind: ConverterClass
metadata:
  name: image
spec:
  image: registry.example.com/remold/converter-image:0.2.0
  resources:
    requests: { cpu: 500m, memory: 256Mi }
    limits: { cpu: 2, memory: 2Gi }
  timeoutSeconds: 600
  maxConcurrent: 8
  standby: 2
  maxConversionsPerJob: 1
