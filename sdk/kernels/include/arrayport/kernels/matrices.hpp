// Matrices in device memory, and the generated kernels on them. Sizes and steps are arguments, so
// each kernel is compiled once for each type.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "arrayport/element_type.hpp"
#include "arrayport/kernels/backend.hpp"

namespace arrayport::kernels {

class Launcher;

// A view of pages of one size. Offsets and steps count elements.
struct Matrices {
  Buffer* buffer = nullptr;
  ElementType type = ElementType::f32;
  std::int64_t offset = 0;
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t pages = 0;
  std::int64_t down = 1;
  std::int64_t across = rows;
  std::int64_t page_step = rows * columns;
  bool is_transposed = false;
  bool is_conjugated = false;

  // What a library asks for.
  std::int64_t leading() const { return is_transposed ? down : across; }
  std::uint64_t byte_offset() const { return offset * size_of(type); }
  std::uint64_t packed_bytes() const { return rows * columns * pages * size_of(type); }

  Matrices block(std::int64_t row, std::int64_t column, std::int64_t row_count,
                 std::int64_t column_count) const {
    Matrices part = *this;
    part.offset += row * down + column * across;
    part.rows = row_count;
    part.columns = column_count;
    return part;
  }
  // All that lies below and to the right.
  Matrices from(std::int64_t row, std::int64_t column) const {
    return block(row, column, rows - row, columns - column);
  }
  Matrices page(std::int64_t first, std::int64_t count = 1) const {
    Matrices part = *this;
    part.offset += first * page_step;
    part.pages = count;
    return part;
  }
  // The start of the same memory, as packed pages of another size.
  Matrices packed(std::int64_t row_count, std::int64_t column_count) const {
    return {buffer, type, offset, row_count, column_count, pages};
  }

  Matrices transposed() const {
    Matrices turned = *this;
    std::swap(turned.rows, turned.columns);
    std::swap(turned.down, turned.across);
    turned.is_transposed = !is_transposed;
    return turned;
  }
  Matrices conjugated() const {
    Matrices turned = *this;
    turned.is_conjugated = is_complex(type) && !is_conjugated;
    return turned;
  }
  Matrices adjoint() const { return transposed().conjugated(); }
};

enum class Update : std::uint8_t { assign, subtract };

// C = A B, or C -= A B.
using Multiply =
    std::function<void(const Matrices& a, const Matrices& b, const Matrices& c, Update)>;

struct Triangle {
  bool is_upper = false;
  bool has_unit_diagonal = false;
};

// What a copy takes from its source. The last two put ones on the diagonal, and zeros elsewhere.
enum class Part : std::uint8_t { all, below_diagonal, nothing };

// A real transform of m x n x k pages, as a complex one.
enum class RealStage : std::uint8_t { from_signal, to_signal, from_spectrum, to_spectrum };

// Each call queues work on every page. Only what is read may be conjugated.
class MatrixKernels {
 public:
  explicit MatrixKernels(Launcher& launcher);
  MatrixKernels(const MatrixKernels&) = delete;
  MatrixKernels& operator=(const MatrixKernels&) = delete;
  ~MatrixKernels();

  bool is_for_a_gpu() const;
  // Whether a group works on each page of this size, and not one work-item.
  bool shares_pages_of(std::int64_t rows, std::int64_t columns) const;

  void copy(const Matrices& source, const Matrices& target, Part part = Part::all);

  // Few long sums are cut into pieces, as far as there is room for their totals in `spare`.
  void multiply(const Matrices& a, const Matrices& b, const Matrices& c, Update update,
                const Matrices& spare = {});
  // The most elements of `spare` that it can use for so many sums of that length.
  std::int64_t spare_for(std::int64_t sums, std::int64_t length) const;

  // Replaces B by the solution of A X = B. Small blocks on the diagonal are solved by substitution,
  // and the rest is products: those of `update`, if it is given.
  void solve_triangular(const Matrices& a, Triangle triangle, const Matrices& b,
                        const Multiply& update = nullptr);
  // No product of that has more rows, or longer sums.
  static std::int64_t larger_half(std::int64_t order);

  // These factor each page as the contract describes. Its sizes fit in 32 bits. A page for
  // `cholesky` may be a block from row `first` of a larger one, whose earlier blocks have had the
  // same `info`.
  void lu(const Matrices& a, const Matrices& order, const Matrices& info);
  void cholesky(const Matrices& a, const Matrices& info, std::int64_t first = 0);
  void qr(const Matrices& a, const Matrices& q, const Matrices& scales);
  // Finishes what `lu` began, with the `info` of solve/1.
  void solve_factored(const Matrices& factors, const Matrices& order, const Matrices& b,
                      const Matrices& x, const Matrices& info);

  // Writes where each page starts, as u64.
  void addresses(const Matrices& a, const Matrices& list);

  // `swaps` are getrf's, from 1, as i32 or i64.
  void order_from_swaps(const Matrices& swaps, const Matrices& order);

  // `carries` has a row for each tile, and the columns of `y`.
  void multiply_sparse(const Matrices& starts, const Matrices& columns, const Matrices& values,
                       const Matrices& x, const Matrices& y, const Matrices& carries);
  std::int64_t sparse_tiles(std::int64_t rows, std::int64_t entries) const;

  // The sums that define the transform, along an axis whose elements lie `step` apart.
  void fourier_sums(const Matrices& input, const Matrices& output, std::int64_t step,
                    std::int64_t length, bool is_inverse);
  // `staged` is complex, with the signal's size or half its rows. In that case `roots` has room for
  // the `root_count` of the signal's rows.
  void stage_real(RealStage stage, const Matrices& signal, const Matrices& spectrum,
                  const Matrices& staged, const Matrices& roots, std::int64_t n);
  static std::int64_t root_count(std::int64_t length);

 private:
  friend class Panels;
  struct Built;

  // The work-items that take one item together. With no members, each works alone.
  struct Team {
    unsigned mode;  // the kernel's MODE
    std::uint32_t members;
  };
  // For team.cl: the team for a page, and the largest that leaves its matrix in global memory.
  Team team_for(const Matrices& a) const;
  Team team_in_place() const;

  // How many neighbouring elements one work-item takes.
  std::int64_t run() const;
  void launch(std::string_view name, ElementType type, std::int64_t items,
              const std::vector<Matrices>& operands, std::initializer_list<std::int64_t> arguments,
              Team team = {});

  Launcher& launcher_;
  std::unique_ptr<Built> built_;
};

}  // namespace arrayport::kernels
