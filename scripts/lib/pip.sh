# shellcheck shell=bash
# What comes from PyPI.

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
