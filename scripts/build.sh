#!/usr/bin/env bash
# Installs what is missing (Debian 12 packages), then builds. Arguments are build targets; the default is everything.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(
  ccache clang-19 clang-format-19 clang-tidy-19 cmake file g++ git libbenchmark-dev libboost-context-dev libclang-19-dev
  libclang-cpp19-dev libclang-rt-19-dev libcli11-dev libdtl-dev libgmock-dev libgtest-dev libomp-19-dev libxxhash-dev
  libzstd-dev llvm-19-dev mold ninja-build nlohmann-json3-dev python3 python3-venv shellcheck zlib1g-dev
)

install_missing_packages() {
  local package missing=() as_root=()
  for package in "${packages[@]}"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

if command -v dpkg-query >/dev/null; then
  install_missing_packages
else
  echo "This is not a Debian system; assuming that it has the equivalents of: ${packages[*]}" >&2
fi

[[ -f build/build.ninja ]] || cmake -S . -B build -G Ninja -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19
cmake --build build --parallel "${CU2ASC_JOBS:-$(nproc)}" --target "${@:-all}"
