# What the scripts install where they cannot use apt. It builds the product and runs the tests.
name: arrayport
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - binutils
  - gcc=14
  - gxx=14
  - cmake>=3.25
  - make
  - ninja
  # The host and the command
  - libboost-devel>=1.81
  - cli11
  - dlpack
  # The CPU plugin
  - libhwy
  - sleef
  - xbyak
  - openblas
  - liblapacke
  - fftw
  # The OpenCL plugin
  - ocl-icd
  - ocl-icd-system
  - opencl-headers
  - pocl-cpu
  - clblast
  # The binding
  - octave=10
  - openmpi
  # The tests
  - benchmark
  - git
  - gmock
  - gtest
  - numpy
  - pip
  - pkg-config
  - python>=3.11
