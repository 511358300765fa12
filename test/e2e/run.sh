#!/bin/bash
# `make e2e`: builds the images, starts a cluster of its own, and runs the tests of this folder in their order.
set -euo pipefail
cd "$(dirname "$0")/../.."
unset "${!REMOLD_@}" "${!HELM_@}" PUSH

work=$(mktemp -d "${TMPDIR:-/tmp}/remold-e2e-XXXXXX")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/remold
export KUBECONFIG=$work/kubeconfig KUBECACHEDIR=$work/kube-cache REGISTRY=localhost/remold TAG=e2e EXAMPLES=true
images=("$REGISTRY"/{remold,converter-{image,audio,video,document,archive,browser,ocr},graphviz-converter}:"$TAG")

# Either file defines prepare_cluster, start_cluster, in_cluster and stop_cluster.
if docker info >/dev/null 2>&1; then
  echo 'Cluster: kind, as Docker answers.'
  source test/e2e/cluster/use-kind.sh
else
  echo 'Cluster: a bare node, as Docker does not answer.'
  source test/e2e/cluster/use-bare-node.sh
fi

step=
# Bash acts on a signal during `wait`, but not while a command runs in the foreground. With job control on, each step
# is a process group, which can be ended whole.
interruptible() {
  set -m
  "$@" </dev/null &
  step=$!
  set +m
  wait "$step"
  step=
}

clean_up() {
  trap '' INT TERM HUP
  if [ -n "$step" ]; then
    kill -TERM -- "-$step" 2>/dev/null || true
    wait "$step" 2>/dev/null || true
  fi
  stop_cluster
  rm -rf "$work"
}
trap clean_up EXIT
trap 'exit 130' INT
trap 'exit 143' TERM HUP

run_tests() {
  for file in test/e2e/*.e2e.ts; do
    in_cluster node "$file" && continue
    in_cluster kubectl --namespace remold get pods,jobs,conversions,converterclasses,events --output wide
    in_cluster kubectl --namespace remold logs --selector app.kubernetes.io/name=remold --all-containers --prefix --tail 40
    return 1
  done
}

interruptible prepare_cluster
interruptible scripts/images/build.sh
interruptible start_cluster
interruptible run_tests
echo 'All end-to-end tests passed.'
