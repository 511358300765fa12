#!/bin/sh
# Installs Node 24, the servers and the Kubernetes tools from conda-forge, once, and prints their prefix.
# `toolchain.sh engines` does the same for the engines, whose programs are then in the prefix's folder `engines`.
# `toolchain.sh verapdf` brings the validator with which the tests and `make figures` judge PDF/A.
# `toolchain.sh node20` brings the oldest Node of the packages, under which the tests install them.
# It is a shell script because it runs before there is a Node that can run the rest.
set -eu

kind=${1:-tools}
if [ "$kind" = engines ]; then
  # Near the versions of the images. FFmpeg is not here: conda-forge's build lacks zscale, which HDR video needs.
  packages='pandoc=3.1.12.2 poppler=25.02.0 qpdf=12.2.0'
  contents='Pandoc, Poppler and qpdf (about 400 MB, once)'
elif [ "$kind" = verapdf ]; then
  packages='verapdf=1.31.79 openjdk=21'
  contents='veraPDF and its Java (about 700 MB, once)'
elif [ "$kind" = node20 ]; then
  packages='nodejs=20.20'
  contents='Node 20 (about 300 MB, once)'
else
  packages='nodejs=24.16.0 kubernetes-server=1.34.3 kubernetes-client=1.34.3 kubernetes-helm=4.2.0 etcd=3.4.16
  mongodb=8.0.23 valkey-server=9.0.3 seaweedfs=4.09 actionlint=1.7.12'
  contents='Node 24, the servers and the Kubernetes tools (about 2 GB, once)'
fi
micromamba_release=2.3.3-0
cache=${XDG_CACHE_HOME:-$HOME/.cache}/remold
prefix=$cache/$kind-$(echo "$packages" | cksum | cut -d' ' -f1)

fail() {
  echo "$*" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null
}

download() {
  if has curl; then
    curl --fail --location --progress-bar --connect-timeout 20 --retry 2 --output "$2" "$1"
  elif has wget; then
    wget --timeout=20 --tries=3 --output-document="$2" "$1"
  else
    fail 'Neither curl nor wget is installed. Install one: sudo apt-get install curl'
  fi
}

fetch_micromamba() {
  case $(uname -sm) in
  'Linux x86_64') platform=linux-64 ;;
  'Linux aarch64') platform=linux-aarch64 ;;
  *) fail "Install micromamba, mamba or conda first: none is fetched for $(uname -sm)." ;;
  esac
  url=https://github.com/mamba-org/micromamba-releases/releases/download/$micromamba_release/micromamba-$platform
  echo "Fetching $url"
  download "$url" "$1.part" || fail 'micromamba could not be fetched. Install micromamba, mamba or conda, and try again.'
  chmod +x "$1.part"
  mv "$1.part" "$1"
}

install_tools() {
  mkdir -p "$cache"
  if has flock; then
    exec 9>"$cache/install.lock"
    flock -n 9 || { echo 'Waiting for another installation of the tools' && flock 9; }
    [ ! -e "$prefix/.complete" ] || return 0
  fi
  client=$(command -v micromamba || command -v mamba || command -v conda) || {
    client=$cache/micromamba-$micromamba_release/micromamba
    export MAMBA_ROOT_PREFIX="$cache/mamba"
    [ -x "$client" ] || { mkdir -p "${client%/*}" && fetch_micromamba "$client"; }
  }
  echo "Installing $contents in $prefix"
  # Whatever lies here is the rest of an installation that was cut short.
  rm -rf "$prefix"
  # shellcheck disable=SC2086
  "$client" create --yes --prefix "$prefix" --override-channels --channel conda-forge $packages ||
    fail "${client##*/} could not install the $kind from conda-forge. Mend what it says above, and try again."
  if [ "$kind" = engines ]; then
    # On PATH, `bin` would hide the system's curl, openssl and font tools behind those that came as dependencies.
    mkdir "$prefix/engines"
    ln -s "$prefix/bin/pandoc" "$prefix"/bin/pdf* "$prefix/bin/qpdf" "$prefix/engines"
  fi
  touch "$prefix/.complete"
}

[ -e "$prefix/.complete" ] || install_tools >&2
echo "$prefix"
