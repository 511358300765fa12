apiVersion: v1
kind: PersistentVolume
metadata:
  name: volume-NUMBER
spec:
  capacity: { storage: 100Gi }
  accessModes: [ReadWriteOnce]
  # Unlike a hostPath, a local volume follows a pod's fsGroup.
  local: { path: DIRECTORY/volume-NUMBER }
  nodeAffinity:
    required:
      nodeSelectorTerms: [{ matchExpressions: [{ key: kubernetes.io/hostname, operator: In, values: [node1] }] }]
