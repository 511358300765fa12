# shellcheck shell=bash disable=SC2154
# The cluster of run.sh where Docker answers.
kind_version=v0.30.0
kind=$cache/kind-$kind_version
cluster=remold-e2e-$$
export E2E_CLUSTER=kind E2E_NODE_ADDRESS=127.0.0.1

prepare_cluster() {
  [ ! -x "$kind" ] || return 0
  file=kind-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
  release=https://github.com/kubernetes-sigs/kind/releases/download/$kind_version
  curl --fail --silent --show-error --location --output-dir "$work" --remote-name-all "$release/$file"{,.sha256sum}
  (cd "$work" && shasum -a 256 --check "$file.sha256sum")
  mkdir -p "$cache"
  install "$work/$file" "$kind"
}

start_cluster() {
  "$kind" create cluster --name "$cluster" --config test/e2e/cluster/kind.yaml --wait 5m
  "$kind" load docker-image --name "$cluster" "${images[@]}"
}

in_cluster() { "$@"; }

stop_cluster() {
  if [ -x "$kind" ]; then "$kind" delete cluster --name "$cluster"; fi
}
