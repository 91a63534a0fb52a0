# shellcheck shell=bash disable=SC2154 # set_up.sh sets the folders
# Set-up on Debian and Ubuntu, from their own packages. No package is ever removed.

# Prints the release that this system is or derives from, if its packages' names are known here.
apt_release() {
  sed -nE 's/^(VERSION|DEBIAN|UBUNTU)_CODENAME="?(bookworm|trixie|noble)"?$/\2/p;T;q' "${OS_RELEASE:-/etc/os-release}" 2>/dev/null
}

# Prints the packages that a job needs.
packages_for() {
  local boost=
  [[ $(apt_release) == bookworm ]] && boost=1.81 # its default, 1.74, has no Boost.JSON
  case $1 in
    libraries)
      echo libboost$boost-dev libcli11-dev libdlpack-dev
      echo libhwy-dev libsleef-dev libopenblas-dev liblapacke-dev libfftw3-dev
      ;;
    product)
      packages_for libraries
      echo g++ make cmake ninja-build libxbyak-dev
      echo ocl-icd-opencl-dev pocl-opencl-icd libclblast-dev libvkfft-dev
      echo octave octave-dev octave-image octave-signal octave-statistics libopenmpi-dev
      ;;
    packaging) packages_for product && echo dpkg-dev xz-utils python3-pip ;;
    tests)
      packages_for packaging
      echo git pkgconf libgtest-dev libgmock-dev libbenchmark-dev python3 python3-numpy mesa-opencl-icd
      [[ $(apt_release) == trixie ]] || echo oclgrind
      echo libboost-context$boost-dev llvm # for the CUDA mock
      ;;
    python) echo python3-pip python3-venv ;;
    lint) packages_for tests && packages_for python && echo clang-format-14 clang-tidy-14 shellcheck ;;
    arm) echo cmake ninja-build g++-aarch64-linux-gnu mmdebstrap qemu-user ;;
    fuzzing) packages_for product && echo clang-14 libclang-rt-14-dev ;;
  esac
}

is_installed() { [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]; }

# Two versions of Boost's headers cannot be installed together. Beside Debian 12's default, the
# newer one is unpacked into this folder instead.
boost_folder=$data_folder/boost
must_unpack() { [[ $1 == libboost*1.81* ]] && is_installed libboost1.74-dev; }

unpack() (
  say "unpacking $1 into $boost_folder, so that your own Boost stays"
  mkdir -p "$boost_folder" && cd "$boost_folder" || exit
  local packages=("$1") file
  [[ $1 == libboost-* ]] && packages+=("${1%-dev}.0") # the library that its links name
  apt-get -qq -o APT::Sandbox::User="$(id -un)" download "${packages[@]}" || exit
  for file in ./*.deb; do dpkg-deb --extract "$file" . && rm "$file" || exit; done
  touch "$1"
)

# Prints those of a job's packages that are not here yet.
missing_packages() {
  local installed package
  installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n')
  for package in $(packages_for "$1"); do
    [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] ||
      { must_unpack "$package" && [[ -e $boost_folder/$package ]]; } || echo "$package"
  done | sort -u
}

can_install() { ((EUID == 0)) || command -v sudo >/dev/null; }

apt_as_root() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120 -q "$@")
  if ((EUID == 0)); then "${command[@]}"; else sudo "${command[@]}"; fi
}

# A package that cannot be had is not fatal: the build turns off the optional parts that lack one,
# and names any other that it lacks.
install_packages() {
  local package wanted=() install=(install --yes --no-install-recommends --no-remove)
  say "installing $*"
  ((EUID == 0)) || say "using sudo for that"
  apt_as_root update || say "some package lists could not be updated"
  for package; do
    if must_unpack "$package"; then
      unpack "$package" || say "could not unpack $package"
    else
      wanted+=("$package")
    fi
  done
  ((${#wanted[@]})) || return 0
  apt_as_root "${install[@]}" "${wanted[@]}" && return
  for package in "${wanted[@]}"; do
    apt_as_root "${install[@]}" "$package" || say "could not install $package; building with what is here"
  done
}
