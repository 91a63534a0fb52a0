# shellcheck shell=bash
# Brings build/ up to date. It prints only to standard error, and nothing if there is no work.

root=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")/../..")
source "$root/scripts/lib/packages.sh"

cache_has() { grep -qsxF -- "$1" build/CMakeCache.txt; }

is_configured() {
  [[ -f build/build.ninja ]] && cache_has "CMAKE_HOME_DIRECTORY:INTERNAL=$root" &&
    { [[ $1 == product ]] || cache_has ARRAYPORT_TESTS:BOOL=ON; }
}

configure() {
  local preset=$1 options=()
  shift
  # A build folder that was moved, or made for another generator, cannot be used as it is.
  cache_has "CMAKE_HOME_DIRECTORY:INTERNAL=$root" && cache_has CMAKE_GENERATOR:INTERNAL=Ninja ||
    options+=(--fresh)
  if ! is_debian_12; then
    say "this is not Debian 12, so install your system's equivalents of these yourself: $*"
    options+=(-DCMAKE_COMPILE_WARNING_AS_ERROR=OFF) # other compilers have other warnings
  fi
  if ! cmake --preset "$preset" --log-level=NOTICE "${options[@]}"; then
    rm -f build/build.ninja
    return 1
  fi
}

# A GPU's owner needs the CUDA plugin, and so does a package, wherever it is built.
wants_cuda_headers() {
  [[ -e /dev/nvidiactl || -n ${FOR_PACKAGES-} ]] && cache_has ARRAYPORT_CUDA:BOOL=ON &&
    ! grep -q cuda_plugin build/build.ninja && [[ ! -e build/cuda-wheels-tried ]]
}

# build PRESET PACKAGE...
build() (
  local preset=$1 target=all
  shift
  [[ $preset == product ]] && target=arrayport_product
  cd "$root" || exit
  mkdir -p build
  exec >&2 9<build
  flock 9 # several scripts may start at once

  if install_missing "$@" || ! is_configured "$preset"; then configure "$preset" "$@"; fi
  if wants_cuda_headers; then
    touch build/cuda-wheels-tried
    install_missing python3-pip || true
    if install_cuda_wheels ~/.local/share/arrayport/cuda; then configure "$preset" "$@"; fi
  fi
  ninja -C build -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$target" |
    sed -uE '/^ninja: (Entering directory|no work to do)|Re-checking globbed/d'
)
