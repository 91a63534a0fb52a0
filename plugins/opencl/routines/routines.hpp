// The routines, by CLBlast and VkFFT where generated kernels would be too slow.
#pragma once

#include <map>
#include <optional>

#include "arrayport/kernels/method.hpp"
#include "arrayport/sdk/plugin.hpp"
#include "queue.hpp"

namespace arrayport::opencl {

using kernels::Call;
using kernels::Matrices;
using kernels::Method;
using kernels::Update;
using sdk::Routine;

// For each type, and for the kernel that copies its operands and the one that does not.
using Verdicts = std::map<std::pair<ElementType, bool>, bool>;

// What methods work with. It is cheap to copy, and all that it names outlives them.
struct Tools {
  Queue& queue;
  kernels::MatrixKernels& kernels;
  sdk::Client client;
  Verdicts& clblast_is_sound;
};

// Empty, or an `unsupported` error with the reason, declines.
std::optional<Method> choose_method(const Tools& tools, const Routine& routine);

Method blocked_lu(const Tools& tools, const Routine& routine);
Method blocked_cholesky(const Tools& tools, const Routine& routine);
Method blocked_qr(const Tools& tools, const Routine& routine);
Method fourier_method(const Tools& tools, const Routine& routine);

}  // namespace arrayport::opencl
