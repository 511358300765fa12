# shellcheck shell=bash disable=SC2154
# The cluster of run.sh where Docker does not answer.
node_tools=$cache/bare-node-1.34.3
export E2E_CLUSTER=bare E2E_NODE_ADDRESS=10.244.0.1 BASE=localhost/remold-stand-in/node:local
export PATH=$PATH:$node_tools/bin:/usr/sbin

bare_node() { test/e2e/cluster/bare-node.sh "$work" "$@"; }

prepare_cluster() {
  if [ "$(id -u)" != 0 ] || [ ! -d /sys/fs/cgroup/memory ]; then
    echo 'A bare node needs root on Linux with cgroup v1. Elsewhere, start Docker.' >&2
    return 1
  fi
  packages=(buildah busybox-static containerd containernetworking-plugins iproute2 iptables mmdebstrap runc
    curl ffmpeg jq libarchive-tools poppler-utils)
  if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
    echo "A bare node needs more packages. Run: apt-get install ${packages[*]}" >&2
    return 1
  fi
  if [ ! -e "$node_tools/.complete" ]; then
    micromamba create --quiet --yes --prefix "$node_tools" --override-channels --channel conda-forge \
      kubernetes-node=1.34.3 coredns=1.8.4
    touch "$node_tools/.complete"
  fi
  test/e2e/cluster/stand-ins.sh
}

start_cluster() {
  echo 'Starting the node and loading the images'
  bare_node up
  bare_node load localhost/remold-stand-in/{pause,servers}:local "${images[@]}"
  bare_node provide_volumes 4
}

in_cluster() { bare_node run "$@"; }

stop_cluster() { bare_node down; }
