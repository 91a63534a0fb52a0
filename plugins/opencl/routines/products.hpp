#pragma once

#include <initializer_list>

#include "routines/clblast.hpp"

namespace arrayport::opencl {

// The products of one method: large ones by CLBlast, and the others by a generated kernel.
class Products {
 public:
  // No product exceeds one of the `bounds`. This must be the first to reserve workspace, since
  // CLBlast takes no offset. Throws `unsupported` if it needs CLBlast and there is none.
  Products(const Tools& tools, Method& method, ElementType type,
           std::initializer_list<ProductSize> bounds);

  kernels::Multiply in(const Call& call) const;

 private:
  Tools tools_;
  Matrices spare_;
};

}  // namespace arrayport::opencl
