#!/bin/sh
# Installs Debian packages in an image, and leaves no lists or downloads in the layer.
set -eu

apt-get -qq update
DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "$@" >/dev/null
rm -rf /var/lib/apt/lists/* /var/cache/apt/*

# A layer keeps whole seconds only. Fontconfig would take that for a change, and read every font again in every pod.
if command -v fc-cache >/dev/null; then
  find /usr/share/fonts /usr/local/share/fonts -type d -exec touch --date=@1700000000 {} +
  fc-cache --force --system-only
fi
