// Takes the place of clblast.cpp in a build that has no CLBlast.
#include "routines/clblast.hpp"

namespace arrayport::opencl {
namespace {
[[noreturn]] void decline() { throw Error(ErrorCode::unsupported, "it was built without CLBlast"); }
}  // namespace

std::int64_t clblast_workspace(Queue& /*queue*/, ElementType /*type*/,
                               const ProductSize& /*size*/) {
  decline();
}

void clblast_multiply(Queue& /*queue*/, const Matrices& /*a*/, const Matrices& /*b*/,
                      const Matrices& /*c*/, Update /*update*/, kernels::Buffer* /*workspace*/) {
  decline();
}

}  // namespace arrayport::opencl
