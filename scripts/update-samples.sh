#!/usr/bin/env bash
# Writes each sample's ascend/ folder and the generated pages again. Read the diff before you commit it.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
for sample in samples/*/; do
  [[ $sample != samples/torch_extension/ ]] || continue # Its output depends on the PyTorch that it is read with.
  translation=$scratch/$(basename "$sample")
  rm -rf "$sample/ascend"
  input=("$sample")
  [[ ! -f $sample/cu2asc-project.json ]] || input=(--project "$sample")
  build/bin/cu2asc translate "${input[@]}" -o "$translation"
  mkdir -p "$sample/ascend"
  cp "$translation"/*.asc "$translation/CMakeLists.txt" "$sample/ascend"
  # A link keeps one copy of the support headers in the repository.
  grep -v '^ *"cu2asc/' "$translation/cu2asc.json" >"$sample/ascend/cu2asc.json"
  ln -sfn ../../../runtime/support/cu2asc "$sample/ascend/cu2asc"
done

build/bin/cu2asc explain --table >docs/host-api.md
build/bin/cu2asc explain --diagnostics >docs/diagnostics.md
