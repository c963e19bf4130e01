#!/usr/bin/env bash
# Checks formatting and runs the linters on a built tree: on the given files, or on all code.
set -euo pipefail
cd "$(dirname "$0")/.."

if (($# > 0)); then
  files=("$@")
else
  # Test programs and translations of samples are data: their bytes are what is tested.
  mapfile -t files < <(git ls-files '*.cpp' '*.h' '*.hpp' ':!tests/programs' ':!samples/*/ascend')
  shellcheck scripts/*.sh .ci/run
fi

clang-format-19 --dry-run --Werror "${files[@]}"
printf '%s\0' "${files[@]}" | { grep -z '\.cpp$' || true; } |
  xargs -0 -r -n 1 -P "${CU2ASC_JOBS:-$(nproc)}" clang-tidy-19 -p build --quiet \
    --load build/tests/lint/libown_code_only.so --checks=cu2asc-own-code-only 2> >(grep -v ' generated\.$' >&2)
