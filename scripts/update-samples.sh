#!/usr/bin/env bash
# Translates each sample again into its ascend/ folder. Read the diff before you commit it.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for sample in samples/*/; do
  translation=$scratch/$(basename "$sample")
  rm -rf "$sample/ascend"
  build/bin/cu2asc translate "$sample" -o "$translation"
  mkdir -p "$sample/ascend"
  cp "$translation"/*.asc "$translation/CMakeLists.txt" "$sample/ascend"
  # A link keeps one copy of the support headers in the repository.
  grep -v '^ *"cu2asc/' "$translation/cu2asc.json" >"$sample/ascend/cu2asc.json"
  ln -sfn ../../../runtime/support/cu2asc "$sample/ascend/cu2asc"
done
