#!/usr/bin/env bash
# Checks formatting and runs the linters on a built tree: on the given files, or on all code.
set -euo pipefail
cd "$(dirname "$0")/.."

if (($# > 0)); then
  files=("$@")
else
  # Test programs and translations of samples are data: their bytes are what is tested.
  mapfile -t files < <(git ls-files '*.cpp' '*.h' '*.hpp' '*.py' ':!tests/programs' ':!samples/*/ascend')
  shellcheck scripts/*.sh .ci/run
fi

python=() cxx=()
for file in "${files[@]}"; do
  if [[ $file == *.py ]]; then python+=("$file"); else cxx+=("$file"); fi
done

if ((${#python[@]} > 0)); then
  tools=build/python-tools
  [[ -x $tools/bin/mypy ]] || { python3 -m venv $tools && $tools/bin/pip install -q ruff==0.6.9 mypy==1.11.2; }
  $tools/bin/ruff format --no-cache --check "${python[@]}"
  $tools/bin/ruff check --no-cache "${python[@]}"
  $tools/bin/mypy "${python[@]}"
fi

((${#cxx[@]} > 0)) || exit 0
clang-format-19 --dry-run --Werror "${cxx[@]}"
# Only cu2asc itself can compile these, with PyTorch's headers or our cuBLAS.
unbuilt='^(runtime/torch|samples/torch_extension|tests/libraries/programs)/'
printf '%s\0' "${cxx[@]}" | { grep -z '\.cpp$' | grep -zvE "$unbuilt" || true; } |
  xargs -0 -r -n 1 -P "${CU2ASC_JOBS:-$(nproc)}" clang-tidy-19 -p build --quiet \
    --load build/tests/lint/libown_code_only.so --checks=cu2asc-own-code-only 2> >(grep -v ' generated\.$' >&2)
