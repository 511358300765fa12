#!/bin/sh
# `make test-images`: runs each engine family's tests in its image, as the image's user. Arguments choose families.
# The tests and their second tools are added to a container; the worker's sources and modules stay the image's own.
set -eu
cd "$(dirname "$0")/../.."

if [ "${1:-}" = inside ]; then
  family=$2
  shift 2
  install-packages "$@"
  cp -r --update=none cli client converter-image core crds test /app
  ln -s /source/node_modules /node_modules
  cd /app
  failed=0
  for file in converter-image/"$family"/*.test.ts converter-image/"$family"/*/*.test.ts; do
    [ -e "$file" ] || continue
    if TAP_TIMEOUT=900 HOME=/tmp setpriv --reuid 1000 --regid 1000 --clear-groups node "$file" >/tmp/result 2>&1; then
      echo "ok $file $(grep -a '^# {' /tmp/result)"
    else
      grep -av '^ *ok ' /tmp/result
      echo "not ok $file"
      failed=1
    fi
  done
  exit $failed
fi

registry=${REGISTRY:-localhost/remold}
tag=${TAG:-$(sed -n 's/^appVersion: //p' charts/remold/Chart.yaml)}

run() {
  image=$registry/converter-$1:$tag
  shift
  set -- /source/scripts/images/test.sh inside "$@"
  if docker info >/dev/null 2>&1; then
    docker run --rm --user 0 --volume "$PWD:/source:ro" "$image" "$@"
  else
    container=$(buildah from --pull-never "$image")
    outcome=0
    buildah run --isolation chroot --user 0 --volume "$PWD:/source:ro" "$container" -- "$@" || outcome=$?
    buildah rm "$container" >/dev/null
    return $outcome
  fi
}

[ $# -gt 0 ] || set -- image media document archive browser ocr
status=0
for family; do
  case $family in
  image) run image image imagemagick libheif-examples libheif-plugin-aomenc libheif-plugin-x265 poppler-utils ;;
  media) run video media imagemagick libimage-exiftool-perl ;;
  document) run document document imagemagick libimage-exiftool-perl procps unzip ;;
  archive) run archive archive bzip2 unzip xz-utils zstd ;;
  browser) run browser browser imagemagick unzip ;;
  ocr) run ocr ocr imagemagick libheif-examples libheif-plugin-x265 ;;
  *) false ;;
  esac || status=1
done
exit $status
