// Compiles a piece of work for each width of vector, and runs the widest that the processor has.
//
// The work is told that width, since GCC passes a wider vector through memory, at a tenth of the
// speed.
#pragma once

namespace arrayport::cpu {

#ifdef __x86_64__
template <class Work>
[[gnu::flatten, gnu::target("avx512f")]] void with_avx512(const Work& work) {
  work.template operator()<64>();
}

template <class Work>
[[gnu::flatten, gnu::target("avx2")]] void with_avx2(const Work& work) {
  work.template operator()<32>();
}
#endif

// `work` takes the bytes of a vector as its template argument. What it calls must be in sight to
// be inlined, or is compiled for the narrowest.
template <class Work>
void with_widest_vectors(const Work& work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return with_avx512(work);
  if (__builtin_cpu_supports("avx2")) return with_avx2(work);
#endif
  work.template operator()<16>();
}

}  // namespace arrayport::cpu
