#!/usr/bin/env bash
# Builds everything and runs the tests. Arguments go to ctest, for example: -R Simulator
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/build.sh
ctest --test-dir build --parallel "${CU2ASC_JOBS:-$(nproc)}" --output-on-failure --no-tests=error "$@"
