#!/bin/bash
# Builds, with buildah and without pulling anything, the images that take the place of pulled ones on the bare node:
#   localhost/remold-stand-in/node     Debian and Node 24, as the base of Remold's own images
#   localhost/remold-stand-in/servers  MongoDB, mongosh, Valkey, SeaweedFS, and ClamAV with the EICAR signature alone
#   localhost/remold-stand-in/pause    a process that sleeps
# They are kept in buildah's store, and built again when this script or the toolchain changes.
set -euo pipefail

tools=$(realpath "$(dirname "$(command -v node)")/..")
repository=localhost/remold-stand-in
recipe=$({ cat "$0" && echo "$tools"; } | cksum | cut -d' ' -f1)
container=
trap '[ -z "$container" ] || buildah rm "$container" >/dev/null' EXIT

inside() { buildah run --isolation chroot "$container" -- "$@"; }

# Copies a program of the toolchain into the image, with the libraries that it finds beside itself.
carry() {
  install -D "$tools/bin/$1" "$root/opt/tools/bin/$1"
  ln -s "/opt/tools/bin/$1" "$root/usr/local/bin/$1"
  for library in $(ldd "$tools/bin/$1" 2>/dev/null | grep -o "$tools/[^ ]*"); do
    install -C -D "$library" "$root/opt/tools/lib/$(basename "$library")"
  done
}

fill_node() {
  # Without --ignore-zeros, tar may stop reading before mmdebstrap has stopped writing.
  mmdebstrap --quiet --variant=apt --include=passwd --aptopt='Acquire::Check-Valid-Until "false"' trixie - |
    tar -x --ignore-zeros -C "$root" --exclude './dev/*'
  carry node
  cp -r "$tools/lib/node_modules" "$root/opt/tools/lib/"
  ln -s /opt/tools/lib/node_modules/npm/bin/npm-cli.js "$root/usr/local/bin/npm"
  # npm must trust whatever this machine trusts.
  install -D -m 644 /etc/ssl/certs/ca-certificates.crt "$root/opt/tools/ca.crt"
  # The toolchain's OpenSSL would look for its configuration in the home of whoever installed it. Node starts
  # if the file is not there, but not if it may not look. An engine's programs get no variable that says otherwise.
  chmod o+x "$root/root"
  buildah config --env OPENSSL_CONF=/dev/null --env NODE_EXTRA_CA_CERTS=/opt/tools/ca.crt \
    --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
  inside useradd --uid 1000 node
}

fill_servers() {
  for program in mongod valkey-server weed; do carry "$program"; done
  inside npm install --global --prefix /usr/local --cache /tmp/npm --ignore-scripts --omit=optional --loglevel error mongosh@2.12.0
  inside apt-get -qq update
  inside env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends clamav-daemon clamav-freshclam >/dev/null
  rm -rf "$root/tmp/npm" "$root"/var/lib/apt/lists/* "$root"/var/cache/apt/*
  echo '44d88612fea8a8f36de82e1278abb02f:68:Eicar-Test-Signature' >"$root/var/lib/clamav/eicar.hdb"
}

fill_pause() {
  install "$(command -v busybox)" "$root/sleep"
  buildah config --entrypoint '["/sleep", "infinity"]' --user 65535 "$container"
}

build() {
  if buildah inspect --type image "$repository/$1:$recipe" >/dev/null 2>&1; then return; fi
  echo "Building the stand-in image $1"
  container=$(buildah from --pull-never "$2")
  root=$(buildah mount "$container")
  "fill_$1"
  buildah commit --quiet --rm "$container" "$repository/$1:$recipe" >/dev/null
  container=
  buildah tag "$repository/$1:$recipe" "$repository/$1:local"
}

build node scratch
build pause scratch
build servers "$repository/node:local"
