apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix:///run/containerd/containerd.sock
cgroupDriver: cgroupfs
failSwapOn: false
oomScoreAdj: 0
volumePluginDir: /run/volume-plugins
resolvConf: ''
clusterDomain: cluster.local
clusterDNS: [10.244.0.1]
authentication: { anonymous: { enabled: true }, webhook: { enabled: false } }
authorization: { mode: AlwaysAllow }
# The disk is the machine's, however full, and a collected image could not be pulled again.
evictionHard: { nodefs.available: '0%', imagefs.available: '0%' }
imageGCHighThresholdPercent: 100
