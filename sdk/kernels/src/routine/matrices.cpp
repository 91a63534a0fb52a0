#include "arrayport/kernels/matrices.hpp"

#include <algorithm>
#include <bit>

#include "pipeline.hpp"
#include "text/type_name.hpp"

namespace arrayport::kernels {
namespace {

constexpr std::int64_t substitution_order = 32;
constexpr std::int64_t most_pieces = 1024;
constexpr std::int64_t sparse_tile = tiling::sparse_share * Pipeline::team_size;

// Its last row comes first.
Matrices upside_down(Matrices a) {
  a.offset += (a.rows - 1) * a.down;
  a.down = -a.down;
  return a;
}

}  // namespace

struct MatrixKernels::Built {
  std::map<Step, Compiled> kernels;
};

MatrixKernels::MatrixKernels(Launcher& launcher)
    : launcher_(launcher), built_(std::make_unique<Built>()) {}

MatrixKernels::~MatrixKernels() = default;

bool MatrixKernels::is_for_a_gpu() const { return launcher_.target().shape == Shape::gpu; }

std::int64_t MatrixKernels::run() const { return is_for_a_gpu() ? 1 : 1024; }

bool MatrixKernels::shares_pages_of(std::int64_t rows, std::int64_t columns) const {
  constexpr std::int64_t most_elements_alone = 64;
  return Pipeline::has_teams(launcher_.target()) && rows * columns > most_elements_alone;
}

MatrixKernels::Team MatrixKernels::team_for(const Matrices& a) const {
  if (!shares_pages_of(a.rows, a.columns)) return {};
  constexpr std::uint64_t cells_of_a_member = 8;
  constexpr std::uint64_t compilers_own_bytes = 1024;
  const std::uint64_t room =
      std::min<std::uint64_t>(launcher_.target().local_memory_bytes, 48 << 10) -
      compilers_own_bytes;
  const std::uint64_t needed = (a.rows | 1) * a.columns;
  if (needed * size_of(a.type) > room) return team_in_place();
  // Kernels are built for a few sizes.
  const std::uint64_t cells = std::bit_ceil(std::max(needed, warp * cells_of_a_member));
  return {static_cast<unsigned>(std::min(cells, room / size_of(a.type))),
          static_cast<std::uint32_t>(
              std::min<std::uint64_t>(cells / cells_of_a_member, Pipeline::team_size))};
}

MatrixKernels::Team MatrixKernels::team_in_place() const {
  return Pipeline::has_teams(launcher_.target()) ? Team{1, Pipeline::team_size} : Team{};
}

void MatrixKernels::launch(std::string_view name, ElementType type, std::int64_t items,
                           const std::vector<Matrices>& operands,
                           std::initializer_list<std::int64_t> arguments, Team team) {
  std::vector<Span> spans;
  std::vector<std::int64_t> sizes;
  for (const Matrices& a : operands) {
    spans.push_back({a.buffer, a.offset});
    sizes.insert(sizes.end(), {a.rows, a.columns, a.down, a.across, a.page_step, a.is_conjugated});
  }
  sizes.insert(sizes.end(), arguments);
  Pipeline pipeline(launcher_, built_->kernels, nullptr);
  const Step step{name, type, team.mode};
  const Pipeline::Sizes words(sizes.begin(), sizes.end());
  if (team.members == 0) return pipeline.launch(step, items, spans, words);
  pipeline.launch_teams(step, items, spans, words, team.members);
}

void MatrixKernels::copy(const Matrices& source, const Matrices& target, Part part) {
  const std::int64_t runs = divide_up(target.rows, run());
  launch("routines/copy", target.type, runs * target.columns * target.pages, {source, target},
         {run(), runs, static_cast<std::int64_t>(part)});
}

std::int64_t MatrixKernels::spare_for(std::int64_t sums, std::int64_t length) const {
  const std::int64_t wanted_items = is_for_a_gpu() ? 1 << 16 : 1 << 8;
  const std::int64_t least_piece = is_for_a_gpu() ? 64 : 1024;
  const std::int64_t pieces = std::min({length / least_piece, wanted_items / sums, most_pieces});
  return pieces > 1 ? pieces * sums : 0;
}

void MatrixKernels::multiply(const Matrices& a, const Matrices& b, const Matrices& c, Update update,
                             const Matrices& spare) {
  const std::int64_t sums = c.rows * c.columns * c.pages;
  const std::int64_t pieces =
      std::max<std::int64_t>(std::min(spare_for(sums, a.columns), spare.rows) / sums, 1);
  const Matrices totals = spare.packed(c.rows, c.columns);
  const bool subtracts = update == Update::subtract;

  const bool along_rows = a.across == 1 || a.rows == 1;
  const bool has_tiles = !is_for_a_gpu() && !along_rows;
  const std::int64_t rows = divide_up(c.rows, has_tiles ? vector_lanes : 1);
  const std::int64_t columns = divide_up(c.columns, has_tiles ? tiling::product_columns : 1);
  launch(is_for_a_gpu() ? "routines/product_gpu" : "routines/product_cpu", c.type,
         rows * columns * pieces * c.pages, {a, b, pieces > 1 ? totals : c},
         {rows, columns, pieces, along_rows, subtracts && pieces == 1});
  if (pieces > 1) launch("routines/product_totals", c.type, sums, {totals, c}, {pieces, subtracts});
}

std::int64_t MatrixKernels::larger_half(std::int64_t order) {
  if (order <= substitution_order) return 0;
  return divide_up(order, 2 * substitution_order) * substitution_order;
}

void MatrixKernels::solve_triangular(const Matrices& a, Triangle triangle, const Matrices& b,
                                     const Multiply& update) {
  if (a.rows <= substitution_order) {
    // With its rows and its columns reversed, an upper triangle is a lower one.
    const Matrices lower =
        triangle.is_upper ? upside_down(upside_down(a).transposed()).transposed() : a;
    const bool is_shared = shares_pages_of(a.rows, a.rows);
    return launch(is_shared ? "routines/substitute_gpu" : "routines/substitute", b.type,
                  b.columns * b.pages, {lower, triangle.is_upper ? upside_down(b) : b},
                  {triangle.has_unit_diagonal}, is_shared ? Team{0, substitution_order} : Team{});
  }
  struct Half {
    std::int64_t start, order;
  };
  const std::int64_t middle = larger_half(a.rows);
  Half first{0, middle};
  Half second{middle, a.rows - middle};
  if (triangle.is_upper) std::swap(first, second);
  const auto of_a = [&](Half i, Half j) { return a.block(i.start, j.start, i.order, j.order); };
  const auto of_b = [&](Half i) { return b.block(i.start, 0, i.order, b.columns); };

  solve_triangular(of_a(first, first), triangle, of_b(first), update);
  if (update) {
    update(of_a(second, first), of_b(first), of_b(second), Update::subtract);
  } else {
    multiply(of_a(second, first), of_b(first), of_b(second), Update::subtract);
  }
  solve_triangular(of_a(second, second), triangle, of_b(second), update);
}

void MatrixKernels::lu(const Matrices& a, const Matrices& order, const Matrices& info) {
  launch("routines/lu", a.type, a.pages, {a, order, info}, {}, team_for(a));
}

void MatrixKernels::cholesky(const Matrices& a, const Matrices& info, std::int64_t first) {
  launch("routines/cholesky", a.type, a.pages, {a, info}, {first}, team_for(a));
}

void MatrixKernels::qr(const Matrices& a, const Matrices& q, const Matrices& scales) {
  launch("routines/qr", a.type, a.pages, {a, q.columns > 0 ? q : a.block(0, 0, 0, 0), scales}, {},
         team_for(q.columns > a.columns ? q : a));
}

void MatrixKernels::solve_factored(const Matrices& factors, const Matrices& order,
                                   const Matrices& b, const Matrices& x, const Matrices& info) {
  const std::int64_t runs = divide_up(x.rows, run());
  launch("routines/start_solve", x.type, runs * x.columns * x.pages, {factors, order, b, x, info},
         {run(), runs});
  solve_triangular(factors, {.has_unit_diagonal = true}, x);
  solve_triangular(factors, {.is_upper = true}, x);
}

void MatrixKernels::addresses(const Matrices& a, const Matrices& list) {
  launch("routines/addresses", a.type, a.pages, {a, list}, {});
}

void MatrixKernels::order_from_swaps(const Matrices& swaps, const Matrices& order) {
  launch("routines/order_from_swaps", swaps.type, order.rows * order.pages, {swaps, order}, {});
}

std::int64_t MatrixKernels::sparse_tiles(std::int64_t rows, std::int64_t entries) const {
  return Pipeline::has_teams(launcher_.target()) ? divide_up(rows + entries, sparse_tile) : 0;
}

void MatrixKernels::multiply_sparse(const Matrices& starts, const Matrices& columns,
                                    const Matrices& values, const Matrices& x, const Matrices& y,
                                    const Matrices& carries) {
  const unsigned mode = starts.type == ElementType::i64 ? 1 : 0;
  const std::int64_t tiles = carries.rows;
  if (tiles == 0) {
    const std::int64_t runs = divide_up(y.rows, run());
    return launch("routines/sparse_product", y.type, runs * y.columns,
                  {starts, columns, values, x, y}, {run(), runs}, {mode, 0});
  }
  launch("routines/sparse_product_gpu", y.type, tiles * y.columns,
         {starts, columns, values, x, y, carries}, {sparse_tile, tiles},
         {mode, Pipeline::team_size});
  if (tiles == 1) return;
  launch("routines/sparse_carries", y.type, tiles * y.columns, {starts, y, carries},
         {sparse_tile, tiles}, {mode, 0});
}

void MatrixKernels::fourier_sums(const Matrices& input, const Matrices& output, std::int64_t step,
                                 std::int64_t length, bool is_inverse) {
  launch("routines/fourier_sums", input.type, input.rows * input.columns * input.pages,
         {input, output}, {step, length, is_inverse});
}

std::int64_t MatrixKernels::root_count(std::int64_t length) {
  return tiling::fine_roots + divide_up(length / 2, tiling::fine_roots);
}

void MatrixKernels::stage_real(RealStage stage, const Matrices& signal, const Matrices& spectrum,
                               const Matrices& staged, const Matrices& roots, std::int64_t n) {
  const std::int64_t runs = divide_up(staged.rows, run());
  const std::int64_t items = runs * staged.columns * staged.pages;
  const std::initializer_list<std::int64_t> sizes{run(), runs, static_cast<std::int64_t>(stage), n};
  if (staged.rows == signal.rows)
    return launch("routines/stage_real", staged.type, items, {signal, spectrum, staged}, sizes);
  if (stage == RealStage::from_spectrum || stage == RealStage::to_spectrum)
    launch("routines/roots", roots.type, roots.rows, {roots}, {tiling::fine_roots, signal.rows});
  launch("routines/stage_pairs", staged.type, items, {signal, spectrum, staged, roots}, sizes);
}

}  // namespace arrayport::kernels
