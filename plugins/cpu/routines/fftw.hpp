// FFTW by precision, and its plans as values.
#pragma once

#include <fftw3.h>

#include <complex>
#include <cstdint>
#include <map>
#include <mutex>
#include <tuple>

#include "arrayport/error.hpp"

// The function of this name for `Real`.
#define AP_FFTW(name) \
  std::get<std::is_same_v<Real, double>>(std::tuple(&fftwf_##name, &fftw_##name))

namespace arrayport::cpu {

// FFTW has one planner in a process.
inline std::mutex fftw_planner;

// Transforms of lines that lie one after another. `Input` or `Output` may be real.
template <class Input, class Output>
class LineTransform {
 public:
  struct Lines {
    std::int64_t length;
    std::int64_t input_distance;
    std::int64_t output_distance;
    int sign;
    int threads = 1;
  };

  explicit LineTransform(const Lines& lines) : lines_(lines) {}
  LineTransform(const LineTransform&) = delete;
  LineTransform& operator=(const LineTransform&) = delete;
  ~LineTransform() {
    const std::lock_guard lock(fftw_planner);
    for (const auto& [key, plan] : plans_) AP_FFTW(destroy_plan)(plan);
  }

  // Any thread may call this. Returns false if FFTW could not plan.
  bool run(Input* input, Output* output, std::int64_t count) {
    const Plan plan = plan_for(input, output, count);
    if (plan == nullptr) return false;
    if constexpr (std::is_same_v<Input, Real>) {
      AP_FFTW(execute_dft_r2c)(plan, input, pairs(output));
    } else if constexpr (std::is_same_v<Output, Real>) {
      AP_FFTW(execute_dft_c2r)(plan, pairs(input), output);
    } else {
      AP_FFTW(execute_dft)(plan, pairs(input), pairs(output));
    }
    return true;
  }

 private:
  using Real = decltype(std::real(Input{}));
  using Plan = std::conditional_t<std::is_same_v<Real, double>, fftw_plan, fftwf_plan>;

  static auto* pairs(std::complex<Real>* values) { return reinterpret_cast<Real(*)[2]>(values); }
  static int alignment(void* data) { return AP_FFTW(alignment_of)(static_cast<Real*>(data)); }

  // A plan holds only for data that is aligned as its own was.
  Plan plan_for(Input* input, Output* output, std::int64_t count) {
    const std::lock_guard lock(fftw_planner);
    Plan& plan = plans_[{count, alignment(input), alignment(output)}];
    if (plan != nullptr) return plan;
    // The program around us may use FFTW too, on any thread, and has its own number of threads.
    AP_FFTW(init_threads)();
    AP_FFTW(make_planner_thread_safe)();
    const int its_threads = AP_FFTW(planner_nthreads)();
    AP_FFTW(plan_with_nthreads)(lines_.threads);
    const fftw_iodim64 line{lines_.length, 1, 1};
    const fftw_iodim64 many{count, lines_.input_distance, lines_.output_distance};
    if constexpr (std::is_same_v<Input, Real>) {
      plan = AP_FFTW(plan_guru64_dft_r2c)(1, &line, 1, &many, input, pairs(output), FFTW_ESTIMATE);
    } else if constexpr (std::is_same_v<Output, Real>) {
      plan = AP_FFTW(plan_guru64_dft_c2r)(1, &line, 1, &many, pairs(input), output, FFTW_ESTIMATE);
    } else {
      plan = AP_FFTW(plan_guru64_dft)(1, &line, 1, &many, pairs(input), pairs(output), lines_.sign,
                                      FFTW_ESTIMATE);
    }
    AP_FFTW(plan_with_nthreads)(its_threads);
    return plan;
  }

  Lines lines_;
  std::map<std::tuple<std::int64_t, int, int>, Plan> plans_;
};

}  // namespace arrayport::cpu

#undef AP_FFTW
