# shellcheck shell=bash disable=SC2154 # set_up.sh sets the folders
# Set-up on any system and with no root, from the conda-forge packages that environment.yml names.

conda_folder=$data_folder/conda

find_conda() {
  local program
  for program in "${MAMBA_EXE-}" micromamba mamba "${CONDA_EXE-}" conda; do
    command -v "$program" && return
  done
}

# The environment keeps a copy of the file that it was made from.
conda_is_current() { cmp -s "$root/environment.yml" "$conda_folder/environment.yml"; }

update_conda_environment() {
  local program action=create
  program=$(find_conda) || { say "environment.yml has changed, and conda was not found" && return 1; }
  [[ -d $conda_folder/conda-meta ]] && action=update
  say "installing the packages of environment.yml into $conda_folder (about 4 GiB)"
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
    "$program" env $action --quiet --prefix "$conda_folder" --file "$root/environment.yml" &&
    cp "$root/environment.yml" "$conda_folder"
}

# As much of `conda activate` as the build and Octave need.
use_conda_environment() {
  export CONDA_PREFIX=$conda_folder OCTAVE_HOME=$conda_folder PATH=$conda_folder/bin:$PATH
  export CC=gcc CXX=g++ CMAKE_PREFIX_PATH=$conda_folder
}
