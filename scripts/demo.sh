#!/usr/bin/env bash
# Builds the tool, translates the image flip, and checks the translation against the CUDA original.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/build.sh cu2asc

show() {
  printf '\n$ %s\n' "$*"
  "$@"
}

rm -rf build/flip
show build/bin/cu2asc translate samples/flip -o build/flip
show sed -n '/^class /,/^};/p' build/flip/flip.asc
cp samples/flip/picture.ppm build/picture.ppm
show build/bin/cu2asc run build/flip -- build/picture.ppm
show build/bin/cu2asc verify samples/flip --against build/flip -- samples/flip/picture.ppm
printf '\nThe Ascend C is in build/flip, and the image that it flipped is build/picture.ppm.ret.\n'
