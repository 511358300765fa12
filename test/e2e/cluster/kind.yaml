kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
nodes:
  - role: control-plane
    # The node ports of test/e2e/installation.ts.
    extraPortMappings:
      - { containerPort: 30080, hostPort: 30080, listenAddress: 127.0.0.1 }
      - { containerPort: 30081, hostPort: 30081, listenAddress: 127.0.0.1 }
      - { containerPort: 30333, hostPort: 30333, listenAddress: 127.0.0.1 }
