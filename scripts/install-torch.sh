#!/usr/bin/env bash
# Installs a CPU build of PyTorch into build/torch, where the tests of PyTorch extensions look for it.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
  echo "This needs micromamba, mamba or conda. Or set CU2ASC_TORCH_PYTHON to a Python that has torch and pytest." >&2
  exit 1
fi
"$installer" create -y -p "$PWD/build/torch" --override-channels -c conda-forge pytorch-cpu numpy pytest
