# shellcheck shell=bash
# Brings build/ up to date. It prints only to standard error, and nothing if there is no work.

# shellcheck source=set_up.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/set_up.sh"

cache_has() { grep -qsxF -- "$1" build/CMakeCache.txt; }

is_configured() {
  [[ -f build/build.ninja ]] && cache_has "CMAKE_HOME_DIRECTORY:INTERNAL=$root" &&
    { [[ $1 == product ]] || cache_has ARRAYPORT_TESTS:BOOL=ON; } &&
    { [[ -z ${WARNINGS_ARE_ERRORS-} ]] || cache_has CMAKE_COMPILE_WARNING_AS_ERROR:BOOL=ON; }
}

configure() {
  local options=()
  if ! command -v cmake >/dev/null; then
    say "cannot build: cmake was not found"
    return 1
  fi
  # A build folder that was moved, or made for another generator, cannot be used as it is.
  cache_has "CMAKE_HOME_DIRECTORY:INTERNAL=$root" && cache_has CMAKE_GENERATOR:INTERNAL=Ninja ||
    options+=(--fresh)
  [[ -z ${WARNINGS_ARE_ERRORS-} ]] || options+=(-DCMAKE_COMPILE_WARNING_AS_ERROR:BOOL=ON)
  if ! cmake --preset "$1" --log-level=NOTICE "${options[@]}"; then
    rm -f build/build.ninja
    return 1
  fi
}

# A GPU's owner needs the CUDA plugin, and so does a package, wherever it is built.
wants_cuda_headers() {
  [[ -e /dev/nvidiactl || -n ${FOR_PACKAGES-} ]] && cache_has ARRAYPORT_CUDA:BOOL=ON &&
    ! grep -q cuda_plugin build/build.ninja && [[ ! -e build/cuda-wheels-tried ]]
}

# build JOB: installs what the job needs, and builds the product, with the tests if it needs them.
build() {
  local preset=product target=arrayport_product
  [[ $1 == tests || $1 == lint ]] && preset=default target=all
  mkdir -p "$root/build"
  {
    flock 9 # several scripts may start at once
    set_up "$1"
    (
      cd "$root" || exit
      if $has_installed || ! is_configured $preset; then configure $preset; fi
      if wants_cuda_headers; then
        touch build/cuda-wheels-tried
        set_up python
        if install_cuda_wheels "$data_folder/cuda"; then configure $preset; fi
      fi
      ninja -C build -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" $target |
        sed -uE '/^ninja: (Entering directory|no work to do)|Re-checking globbed/d'
    )
  } >&2 9<"$root/build"
}
