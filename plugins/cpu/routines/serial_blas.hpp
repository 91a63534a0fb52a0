#pragma once

namespace arrayport::cpu {

// As many of `threads` as may call BLAS at once. OpenBLAS has scratch memory for a fixed number.
int blas_callers(int threads);

// While one of these lives, OpenBLAS works on the thread that calls it. Its own threads and ours
// each spin for a while after their work, so when they take turns each halves the other's speed.
class SerialBlas {
 public:
  // False with any other BLAS.
  static bool is_possible();

  SerialBlas();
  SerialBlas(const SerialBlas&) = delete;
  SerialBlas& operator=(const SerialBlas&) = delete;
  ~SerialBlas();
};

}  // namespace arrayport::cpu
