// Blocked LU, Cholesky and QR. A narrow panel is factored, and products bring the rest up to date.
// All of it stays on the device, and nothing waits.
#include <algorithm>

#include "arrayport/kernels/panels.hpp"
#include "routines/products.hpp"

namespace arrayport::opencl {
namespace {

using kernels::on_each_page;
using kernels::Panels;
using kernels::Part;

std::uint64_t width_for(std::uint64_t m, std::uint64_t n) {
  return std::min<std::uint64_t>({m, n, Panels::width});
}

}  // namespace

Method blocked_lu(const Tools& tools, const Routine& routine) {
  Method method;
  const std::uint64_t width = width_for(routine.m, routine.n);
  const Products products(tools, method, routine.type,
                          {{routine.m - width, routine.n - width, width}});
  const Panels panels(tools.kernels, method, routine);

  method.run = on_each_page([=](const Call& call) {
    const Matrices& a = call[0];
    for (std::int64_t j = 0; j < std::min(a.rows, a.columns); j += Panels::width) {
      panels.lu(call, a, j, call[1], call[2]);
      const std::int64_t count = Panels::at(a, j).columns;
      const std::int64_t next = j + count;
      if (next == a.columns) break;
      const Matrices upper = a.block(j, next, count, a.columns - next);
      tools.kernels.solve_triangular(a.block(j, j, count, count), {.has_unit_diagonal = true},
                                     upper);
      if (next == a.rows) break;
      products.in(call)(a.block(next, j, a.rows - next, count), upper, a.from(next, next),
                        Update::subtract);
    }
  });
  return method;
}

Method blocked_cholesky(const Tools& tools, const Routine& routine) {
  Method method;
  const std::uint64_t width = width_for(routine.m, routine.m);
  const Products products(tools, method, routine.type, {{routine.m, width, routine.m}});

  method.run = on_each_page([=](const Call& call) {
    const Matrices& a = call[0];
    for (std::int64_t j = 0; j < a.rows; j += Panels::width) {
      const std::int64_t rows = a.rows - j;
      const std::int64_t count = Panels::at(a, j).columns;
      if (j > 0) {
        products.in(call)(a.block(j, 0, rows, j), a.block(j, 0, count, j).adjoint(),
                          a.block(j, j, rows, count), Update::subtract);
      }
      const Matrices diagonal = a.block(j, j, count, count);
      tools.kernels.cholesky(diagonal, call[1], j);
      if (rows == count) break;
      // X L' = B, transposed.
      tools.kernels.solve_triangular(diagonal.conjugated(), {},
                                     a.block(j + count, j, rows - count, count).transposed());
    }
  });
  return method;
}

// Each panel's reflections are I - V T V', where V lies below its diagonal.
Method blocked_qr(const Tools& tools, const Routine& routine) {
  Method method;
  const ElementType type = routine.type;
  const std::uint64_t m = routine.m;
  const std::uint64_t width = width_for(m, routine.n);
  const std::uint64_t widest = std::max(routine.n, routine.k);
  const std::int64_t reflections = std::min(m, routine.n);
  const Products products(tools, method, type, {{width, widest, m}, {m, widest, width}});
  const Panels panels(tools.kernels, method, routine);
  const Matrices vectors = method.reserve(type, m, width);
  const Matrices triangles = method.reserve(type, width, width, (reflections - 1) / width + 1);
  const Matrices between = method.reserve(type, width, widest, 2);

  method.run = on_each_page([=](const Call& call) {
    const Matrices& a = call[0];
    const Matrices& q = call[1];
    const kernels::Multiply multiply = products.in(call);
    const auto triangle_at = [&](std::int64_t j) {
      const std::int64_t count = Panels::at(a, j).columns;
      return call.scratch(triangles).page(j / Panels::width).packed(count, count);
    };
    const auto reflect = [&](std::int64_t j, const Matrices& t, const Matrices& target) {
      const Matrices panel = Panels::at(a, j);
      const Matrices v = call.scratch(vectors).packed(panel.rows, panel.columns);
      const Matrices along = call.scratch(between).page(0).packed(v.columns, target.columns);
      const Matrices scaled = call.scratch(between).page(1).packed(v.columns, target.columns);
      tools.kernels.copy(panel, v, Part::below_diagonal);
      multiply(v.adjoint(), target, along, Update::assign);
      multiply(t, along, scaled, Update::assign);
      multiply(v, scaled, target, Update::subtract);
    };

    for (std::int64_t j = 0; j < reflections; j += Panels::width) {
      const std::int64_t count = Panels::at(a, j).columns;
      panels.qr(call, Panels::at(a, j), triangle_at(j));
      if (j + count < a.columns) reflect(j, triangle_at(j).adjoint(), a.from(j, j + count));
    }
    if (q.columns == 0) return;
    tools.kernels.copy(q, q, Part::nothing);
    for (std::int64_t j = (reflections - 1) / Panels::width * Panels::width; j >= 0;
         j -= Panels::width) {
      reflect(j, triangle_at(j), q.from(j, j));
    }
  });
  return method;
}

}  // namespace arrayport::opencl
