#!/bin/sh
# `make images`: builds the images with Docker where it answers, else with buildah.
# It takes REGISTRY, TAG, BASE (an image with Debian and Node 24), PUSH=true and EXAMPLES=true from the environment.
set -eu
cd "$(dirname "$0")/../.."

registry=${REGISTRY:-localhost/remold}
tag=${TAG:-$(sed -n 's/^appVersion: //p' charts/remold/Chart.yaml)}

if docker info >/dev/null 2>&1; then
  builder=docker options=
elif command -v buildah >/dev/null; then
  builder=buildah options='--layers --isolation chroot'
else
  echo 'Neither Docker nor buildah can build the images. Start Docker, or run: sudo apt-get install buildah' >&2
  exit 1
fi

build() {
  image=$registry/$1:$tag
  shift
  echo "Building $image with $builder"
  # shellcheck disable=SC2086
  $builder build --quiet $options ${BASE:+--build-arg "BASE=$BASE"} --tag "$image" "$@" . >/dev/null
  if [ "${PUSH:-}" = true ]; then $builder push "$image"; fi
}

build remold --file Dockerfile
for type in image audio video document archive browser ocr; do
  build "converter-$type" --file converter-image/Dockerfile --target "$type"
done
build converter-base --file converter-image/Dockerfile --target command
if [ "${EXAMPLES:-}" = true ]; then
  BASE=$registry/converter-base:$tag
  build graphviz-converter --file examples/graphviz/Dockerfile
fi
