# shellcheck shell=bash
# The Debian 12 packages that each job needs, and their installation.
# shellcheck disable=SC2034  # the scripts that source this file use the lists

product_packages=(
  g++ cmake ninja-build
  libboost1.81-dev libboost-json1.81-dev libcli11-dev
  libhwy-dev libxbyak-dev libopenblas-dev liblapacke-dev libfftw3-dev libdlpack-dev
  ocl-icd-opencl-dev pocl-opencl-icd libclblast-dev libvkfft-dev
  octave octave-dev octave-image octave-signal octave-statistics libopenmpi-dev
)
packaging_packages=("${product_packages[@]}" dpkg-dev xz-utils python3-pip)
test_packages=(
  "${packaging_packages[@]}" git pkgconf
  libgtest-dev libgmock-dev libbenchmark-dev libboost-context1.81-dev oclgrind python3 python3-numpy
  llvm-14 mesa-opencl-icd
)
lint_packages=("${test_packages[@]}" clang-format-14 clang-tidy-14 shellcheck python3-venv)

say() { printf 'arrayport: %s\n' "$*" >&2; }

is_debian_12() { grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; }

# Prints those of the given packages that are not installed.
missing_packages() {
  local installed package
  installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n')
  for package; do
    [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || echo "$package"
  done
}

# Succeeds only if it installed something. A failure is not fatal: the build turns off the optional
# parts that lack a package, and names any other package that it lacks.
install_missing() {
  is_debian_12 || return 1
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120 -q)
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 1

  if ((EUID == 0)); then
    say "installing ${missing[*]}"
  elif command -v sudo >/dev/null; then
    say "using sudo to install ${missing[*]}"
    apt=(sudo "${apt[@]}")
  else
    say "there is no sudo; as root, run: apt-get install ${missing[*]}"
    return 1
  fi

  local consent=(--yes)
  if [[ -z $(missing_packages libboost1.74-dev) ]]; then
    say "Boost 1.81's headers replace Debian's default ones (1.74), and what depends on those"
    [[ -t 0 ]] && consent=() # so that apt asks first
  fi
  "${apt[@]}" update >&2 || say "some package lists could not be updated"
  if ! "${apt[@]}" install --no-install-recommends "${consent[@]}" "${missing[@]}" >&2; then
    say "could not install ${missing[*]}; building with what is here"
    return 1
  fi
}

# install_cuda_wheels FOLDER: NVIDIA's own headers and libraries, for a machine with no toolkit.
# CUDA 12 suits every driver and GPU that the plugin can use.
install_cuda_wheels() {
  say "installing CUDA's libraries and headers from PyPI into $1 (about 2 GiB)"
  python3 -m pip install --quiet --disable-pip-version-check --upgrade --target "$1" \
    'cuda-toolkit[cccl,cublas,cudart,cufft,cusolver,cusparse,nvcc,nvrtc]==12.*' >&2
}

# python_environment FOLDER REQUIREMENT...: makes FOLDER a virtual environment with those packages
# from PyPI, unless it is one already.
python_environment() {
  local folder=$1 wanted
  wanted=$(printf '%s\n' "${@:2}")
  [[ -f $folder/requirements.txt && $(<"$folder/requirements.txt") == "$wanted" ]] && return
  say "installing ${*:2} into $folder"
  python3 -m venv --clear "$folder"
  "$folder/bin/pip" install --quiet --disable-pip-version-check "${@:2}" >&2
  echo "$wanted" >"$folder/requirements.txt"
}
