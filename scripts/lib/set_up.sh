# shellcheck shell=bash
# Installs what a job needs, by whichever route this system has.

root=$(realpath -- "$(dirname -- "${BASH_SOURCE[0]}")/../..")
# Outside the checkout, since an installed copy may use what is here.
data_folder=~/.local/share/arrayport

say() { printf 'arrayport: %s\n' "$*" >&2; }

source "$root/scripts/lib/apt.sh"
source "$root/scripts/lib/conda.sh"
source "$root/scripts/lib/pip.sh"

# Prints apt, conda or none. Once there is a conda environment, it stays the route.
route_for() {
  if [[ -f $conda_folder/environment.yml ]]; then
    echo conda
  elif [[ -n $(apt_release) ]] && { can_install || [[ -z $(missing_packages "$1") ]]; }; then
    echo apt
  elif find_conda >/dev/null; then
    echo conda
  else
    echo none
  fi
}

# set_up JOB: the jobs are those of packages_for. Sets has_installed if anything was missing.
# shellcheck disable=SC2034
set_up() {
  local missing
  has_installed=false
  case $(route_for "$1") in
    apt)
      mapfile -t missing < <(missing_packages "$1")
      if ((${#missing[@]})); then install_packages "${missing[@]}" >&2 && has_installed=true; fi
      ;;
    conda)
      if ! conda_is_current; then
        update_conda_environment >&2 || exit
        has_installed=true
      fi
      use_conda_environment
      ;;
    none)
      if [[ -n $(apt_release) ]]; then
        say "there is no sudo and no conda; as root, run: apt-get install $(missing_packages "$1" | xargs)"
      elif ! command -v cmake >/dev/null || [[ ! -f $root/build/build.ninja ]]; then
        say "with conda or micromamba on the PATH, this would install what it needs. Without, install"
        say "your system's equivalents of: $(packages_for "$1" | xargs)"
      fi
      ;;
  esac
  if [[ -d $boost_folder ]]; then export CMAKE_PREFIX_PATH=${CMAKE_PREFIX_PATH:+$CMAKE_PREFIX_PATH:}$boost_folder/usr; fi
}
