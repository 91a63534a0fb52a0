// A real transform, for a library that has only complex ones.
#include "arrayport/kernels/method.hpp"

namespace arrayport::kernels {

using sdk::Routine;

Routine as_complex_transform(Routine routine) {
  if (routine.has(AP_REAL) && routine.m % 2 == 0 && routine.m > 2) routine.m /= 2;
  routine.mode &= ~unsigned{AP_REAL};
  return routine;
}

void add_real_transform(Method& method, MatrixKernels& kernels, const Routine& routine,
                        const std::function<void(const Call&, const Matrices&)>& transform) {
  const Matrices staged = method.reserve(routine.type, as_complex_transform(routine).m,
                                         routine.n * routine.k, routine.pages);
  const Matrices roots = method.reserve(routine.type, MatrixKernels::root_count(routine.m));
  method.run = [=, &kernels](const Call& call) {
    const bool is_inverse = routine.has(AP_INVERSE);
    const auto stage = [&](RealStage which) {
      kernels.stage_real(which, call[is_inverse ? 1 : 0], call[is_inverse ? 0 : 1],
                         call.scratch(staged), call.scratch(roots), routine.n);
    };
    stage(is_inverse ? RealStage::from_spectrum : RealStage::from_signal);
    transform(call, call.scratch(staged));
    stage(is_inverse ? RealStage::to_signal : RealStage::to_spectrum);
  };
}

}  // namespace arrayport::kernels
