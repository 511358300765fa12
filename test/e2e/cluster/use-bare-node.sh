# shellcheck shell=bash disable=SC2154
# The cluster of run.sh where Docker does not answer.
coredns=$cache/coredns-1.8.4
export E2E_CLUSTER=bare E2E_NODE_ADDRESS=10.244.0.1 BASE=localhost/remold-stand-in/node:local
export PATH=$PATH:$coredns/bin:/usr/sbin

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
  if [ ! -x "$coredns/bin/coredns" ]; then
    # Without a client of the machine's own, cli/toolchain.sh has fetched one.
    client=$(command -v micromamba mamba conda "$cache"/micromamba-*/micromamba | head -n 1)
    "$client" create --quiet --yes --prefix "$coredns" --override-channels --channel conda-forge coredns=1.8.4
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
