#!/bin/sh
# Installs Node 24, the servers and the Kubernetes tools from conda-forge, once, and prints their prefix.
# It is a shell script because it runs before there is a Node that can run the rest.
set -eu

packages='nodejs=24.16.0 kubernetes-server=1.34.3 kubernetes-client=1.34.3 kubernetes-helm=4.2.0 etcd=3.4.16
  mongodb=8.0.23 valkey-server=9.0.3 seaweedfs=4.09 actionlint=1.7.12'
cache=${XDG_CACHE_HOME:-$HOME/.cache}/remold
prefix=$cache/tools-$(echo "$packages" | cksum | cut -d' ' -f1)

if [ ! -e "$prefix/.complete" ]; then
  # shellcheck disable=SC2086
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge $packages >&2
  touch "$prefix/.complete"
fi
echo "$prefix"
