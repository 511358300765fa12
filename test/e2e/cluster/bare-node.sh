#!/bin/bash
# One real Kubernetes node (kubelet, containerd, kube-proxy, CoreDNS) for a Linux machine with no Docker.
# It has its own network, mount, pid and cgroup namespaces and no route out, and it changes no kernel setting.
#
#   bare-node.sh DIRECTORY up                 starts it, and writes DIRECTORY/kubeconfig
#   bare-node.sh DIRECTORY load IMAGE…        copies images from buildah's store
#   bare-node.sh DIRECTORY provide_volumes N  makes static volumes, as nothing here provisions any
#   bare-node.sh DIRECTORY run COMMAND…       runs a command in its network
#   bare-node.sh DIRECTORY down               ends every process, and removes the cgroups
set -euo pipefail
self=$(realpath "$0")
directory=$(realpath "$1")
address=10.244.0.1
controllers='cpu cpuacct cpuset memory devices freezer blkio pids'
export KUBECONFIG=$directory/kubeconfig

# Waits up to five minutes for a command to succeed.
await() {
  for _ in $(seq 600); do
    "$@" >/dev/null 2>&1 && return
    sleep 0.5
  done
  echo "The bare node did not start: '$*' still fails." >&2
  tail -n 5 "$directory"/*.log >&2
  return 1
}

enter() { nsenter --target "$(pgrep --parent "$(cat "$directory/pid")")" "$@"; }
run() { enter --net "$@"; }

up() {
  setsid "$self" "$directory" isolate >"$directory/node.log" 2>&1 </dev/null &
  echo $! >"$directory/pid"
  await run kubectl wait --for=condition=Ready --timeout=0 node/node1
}

# ctr stops reading at the end of the archive. cat takes the padding, or buildah could fail on a closed pipe.
load() {
  # Like a pull, this is the node's work, and takes from its share of the CPU.
  echo $$ >"$(grep ^/sys/fs/cgroup/cpu/ "$directory/cgroups")/cgroup.procs"
  for image; do
    buildah push --quiet "$image" "docker-archive:/dev/stdout:$image" |
      enter --mount --pid sh -c 'ctr --namespace k8s.io images import - && cat' >/dev/null
  done
}

provide_volumes() {
  for number in $(seq "$1"); do
    mkdir "$directory/volume-$number"
    sed "s|DIRECTORY|$directory|; s|NUMBER|$number|" "$directory/config/volume.yaml" | run kubectl create -f - >/dev/null
  done
}

down() {
  # The pid namespace ends with this process, and with it every pod, mount and interface.
  if [ -e "$directory/pid" ]; then kill -KILL "$(cat "$directory/pid")" 2>/dev/null || true; fi
  if [ -e "$directory/cgroups" ]; then await remove_cgroups; fi
}

remove_cgroups() {
  while read -r group; do
    [ ! -d "$group" ] || find "$group" -depth -type d -exec rmdir {} + || return
  done <"$directory/cgroups"
}

# The cgroups nest below the caller's, so that its limits hold for every pod.
isolate() {
  for name in $controllers name=systemd; do
    parent=/sys/fs/cgroup/${name#name=}$(awk -F: -v name="$name" '$2 == name { print $3 }' /proc/self/cgroup)
    group=$parent/remold-e2e-$$
    echo "$group" >>"$directory/cgroups"
    mkdir "$group"
    if [ "$name" = cpuset ]; then
      for file in cpuset.cpus cpuset.mems; do cat "$parent/$file" >"$group/$file"; done
    fi
    # On a busy machine the whole node, some twenty programs, would otherwise weigh as much as one.
    if [ "$name" = cpu ]; then echo 4096 >"$group/cpu.shares"; fi
    echo $$ >"$group/cgroup.procs"
  done
  exec unshare --mount --net --pid --cgroup --uts --ipc --fork --kill-child --mount-proc "$self" "$directory" boot
}

boot() {
  cd "$directory"
  hostname node1
  mount_filesystems
  ip link set lo up
  ip link add cni0 up type bridge
  ip address add "$address/24" dev cni0
  # A bridge with no port has no carrier.
  ip link add carrier0 master cni0 up type veth peer name carrier1
  ip link set carrier1 up
  configure
  start_programs
  wait
}

mount_filesystems() {
  mount --make-rshared /
  for path in /run /var/lib /var/log /sys/fs/cgroup; do mount -t tmpfs tmpfs "$path"; done
  mkdir kubelet && mount --mkdir --bind kubelet /var/lib/kubelet
  for name in $controllers; do mount --mkdir -t cgroup -o "$name" cgroup "/sys/fs/cgroup/$name"; done
  mount --mkdir -t cgroup -o none,name=systemd cgroup /sys/fs/cgroup/systemd
  # The kubelet writes these unless it finds its own values. It is shown copies, and the machine keeps its settings.
  while read -r setting value; do
    echo "$value" >"/run/${setting##*/}"
    if [ -e "/proc/sys/$setting" ]; then mount --bind "/run/${setting##*/}" "/proc/sys/$setting"; fi
  done <<END
kernel/panic 10
kernel/panic_on_oops 1
kernel/keys/root_maxkeys 1000000
kernel/keys/root_maxbytes 25000000
vm/overcommit_memory 1
vm/panic_on_oom 0
END
}

configure() {
  openssl genrsa -out service-accounts.key 2048
  token=$(openssl rand -hex 16)
  echo "$token,admin,admin,system:masters" >tokens.csv
  kubectl config set-cluster bare --server "https://$address:6443"
  kubectl config set clusters.bare.certificate-authority "$directory/certs/apiserver.crt"
  kubectl config set-credentials admin --token "$token"
  kubectl config set-context bare --cluster bare --user admin
  kubectl config use-context bare
  cp -r "${self%.sh}" config
  sed -i "s|DIRECTORY|$directory|" config/containerd.toml config/Corefile
}

start() { "$@" >"$1.log" 2>&1 & }

start_programs() {
  start etcd --data-dir /run/etcd --logger zap
  start containerd --config config/containerd.toml
  start kube-apiserver --etcd-servers http://127.0.0.1:2379 --cert-dir certs --advertise-address "$address" \
    --feature-gates WatchList=false --token-auth-file tokens.csv --authorization-mode RBAC \
    --kubelet-preferred-address-types InternalIP --service-cluster-ip-range 10.96.0.0/24 \
    --service-account-key-file service-accounts.key --service-account-signing-key-file service-accounts.key \
    --service-account-issuer https://kubernetes.default.svc
  await kubectl get --raw /readyz
  start kube-controller-manager --kubeconfig kubeconfig --leader-elect=false --secure-port 0 \
    --service-account-private-key-file service-accounts.key --root-ca-file certs/apiserver.crt \
    --flex-volume-plugin-dir /run/volume-plugins
  start kube-scheduler --kubeconfig kubeconfig --leader-elect=false --secure-port 0
  start kube-proxy --kubeconfig kubeconfig --proxy-mode iptables --oom-score-adj 0 --conntrack-max-per-core 0 \
    --conntrack-tcp-timeout-established 0 --conntrack-tcp-timeout-close-wait 0
  start coredns -conf config/Corefile
  start kubelet --config config/kubelet.yaml --kubeconfig kubeconfig --node-ip "$address"
}

"${@:2}"
