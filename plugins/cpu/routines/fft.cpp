// Fourier transforms, one axis at a time. Many short lines go through our own kernels, a vector of
// them at once. FFTW takes the rest: few lines, long ones, and lengths with a large prime factor.
// It sees only contiguous lines, for which a plan that it estimates is about as good as one that it
// measures.
#include <algorithm>
#include <atomic>
#include <bit>
#include <memory>
#include <optional>
#include <vector>

#include "routines/fftw.hpp"
#include "routines/fourier_tables.hpp"
#include "routines/routines.hpp"

namespace arrayport::cpu {
namespace {

using sdk::Routine;

constexpr std::int64_t elements_per_piece = 8192;

// Calls `transform(piece)`, which says whether it could, for each piece.
void share_out(int threads, std::int64_t pieces, const auto& transform) {
  std::atomic<bool> planned = true;
  parallel_for(threads, pieces, [&](std::int64_t piece) {
    if (!transform(piece)) planned = false;
  });
  if (!planned) throw Error(ErrorCode::failed, "fft: FFTW has no plan for this transform");
}

// Along the first axis, from the input to the output.
template <class Input, class Output>
Solver down_columns(const Routine& routine, int threads) {
  const std::int64_t length = routine.m;
  const std::int64_t lines = routine.n * routine.k * routine.pages;
  const std::int64_t from = routine.operand(0).rows;
  const std::int64_t to = routine.operand(1).rows;
  const std::int64_t per_piece = divide_up(elements_per_piece, length);
  const bool has_few_lines = lines < threads;
  const auto transform =
      std::make_shared<LineTransform<Input, Output>>(typename LineTransform<Input, Output>::Lines{
          length, from, to, routine.has(AP_INVERSE) ? FFTW_BACKWARD : FFTW_FORWARD,
          has_few_lines ? threads : 1});
  return {[=](const Page& page) {
    share_out(has_few_lines ? 1 : threads, divide_up(lines, per_piece), [&](std::int64_t piece) {
      const std::int64_t first = piece * per_piece;
      return transform->run(page.data<Input>(0) + first * from, page.data<Output>(1) + first * to,
                            std::min(per_piece, lines - first));
    });
  }};
}

// Along the middle of inner x length x outer, in place. A few lines at a time go through scratch
// memory, so that every cache line that is fetched is used whole.
template <class Complex>
Solver across(const Routine& routine, int threads, std::size_t slot, std::int64_t inner,
              std::int64_t length) {
  constexpr std::int64_t cached = cache_line / sizeof(Complex);
  const std::int64_t outer = routine.operand(slot).count() * routine.pages / (inner * length);
  const std::int64_t width = std::min(inner, std::max(elements_per_piece / length, 2 * cached));
  const std::int64_t distance = length > 32 ? round_up(length, cached) + cached : length;
  const std::int64_t half = round_up(width * distance, cached);
  const std::int64_t blocks = divide_up(inner, width);
  const int team = std::min<std::int64_t>(threads, blocks * outer);
  const auto transform = std::make_shared<LineTransform<Complex, Complex>>(
      typename LineTransform<Complex, Complex>::Lines{
          length, distance, distance, routine.has(AP_INVERSE) ? FFTW_BACKWARD : FFTW_FORWARD});

  const auto run_block = [=](const Page& page, std::int64_t block) {
    constexpr std::int64_t ahead = 8;
    const std::int64_t first = block % blocks * width;
    const std::int64_t count = std::min(width, inner - first);
    Complex* data = page.data<Complex>(slot) + block / blocks * inner * length + first;
    Complex* before = page.scratch<Complex>(0) + 2 * half * (team > 1 ? team_member() : 0);
    Complex* after = before + half;
    for (std::int64_t k = 0; k < length; ++k) {
      const Complex* soon = data + std::min(k + ahead, length - 1) * inner;
      for (std::int64_t line = 0; line < count; line += cached) __builtin_prefetch(soon + line);
      __builtin_prefetch(soon + count - 1);
      for (std::int64_t line = 0; line < count; ++line) {
        before[line * distance + k] = data[k * inner + line];
      }
    }
    if (!transform->run(before, after, count)) return false;
    for (std::int64_t k = 0; k < length; ++k) {
      for (std::int64_t line = 0; line < count; ++line) {
        data[k * inner + line] = after[line * distance + k];
      }
    }
    return true;
  };
  return {[=](const Page& page) {
            share_out(team, blocks * outer,
                      [&](std::int64_t block) { return run_block(page, block); });
          },
          sdk::byte_length(routine.type, 2 * half * team)};
}

// The same two passes, for the lengths and the numbers of lines that our own kernels take.
template <class Real>
class InLanes {
 public:
  InLanes(const Routine& routine, int threads, const KernelSet& kernels)
      : routine_(routine),
        threads_(threads),
        kernels_(*std::get<std::is_same_v<Real, double>>(
            std::tuple(kernels.fourier_f32, kernels.fourier_f64))),
        lanes_(kernels.vector_bytes / static_cast<std::int64_t>(sizeof(Real))),
        row_bytes_(2 * std::int64_t{kernels.vector_bytes}) {}

  std::optional<Solver> down_columns() const {
    const std::int64_t points = routine_.m;
    const std::int64_t lines = routine_.n * routine_.k * routine_.pages;
    const bool is_real = routine_.has(AP_REAL);
    const bool is_even = points % 2 == 0;
    const std::int64_t length = is_real && is_even ? points / 2 : points;
    if (!has_fourier_plan(length) || lines < lanes_ || (is_real ? 1 : 2) * points < lanes_)
      return std::nullopt;

    // FFTW is as fast on these, and then the pass has the very bits that Octave's own has.
    if (!is_real && std::has_single_bit(routine_.m)) return std::nullopt;

    using enum LineForm;
    const LineForm form = !is_real                   ? complex
                          : routine_.has(AP_INVERSE) ? (is_even ? to_even_reals : to_odd_reals)
                                                     : (is_even ? from_even_reals : from_odd_reals);
    const auto reals_in_line = [&](std::size_t slot) -> std::int64_t {
      return routine_.operand(slot).rows * (is_complex(routine_.operand(slot).type) ? 2 : 1);
    };
    const std::int64_t from = reals_in_line(0);
    const std::int64_t to = reals_in_line(1);
    const std::int64_t per_piece = round_up(divide_up(elements_per_piece, points), lanes_);
    return pass(length, divide_up(lines, per_piece), 2 * length + 1,
                [=, along = kernels_.along](const Page& page, const FourierPlan<Real>& plan,
                                            std::int64_t piece, void* scratch) {
                  const std::int64_t first = piece * per_piece;
                  along(plan, form,
                        reals_of(page, 0, is_real && form <= from_odd_reals) + first * from,
                        reals_of(page, 1, form >= to_even_reals) + first * to,
                        std::min(per_piece, lines - first), scratch);
                });
  }

  std::optional<Solver> across(std::size_t slot, std::int64_t inner, std::int64_t length) const {
    if (!has_fourier_plan(length) || inner < lanes_) return std::nullopt;
    // Several vectors at a time, so that each visit to a far-off row takes a run of cache lines.
    constexpr std::int64_t cached_bytes = 256 << 10;
    constexpr std::int64_t longest_run_bytes = 1024;
    const std::int64_t vectors = std::clamp<std::int64_t>(cached_bytes / row_bytes_ / length, 1,
                                                          longest_run_bytes / row_bytes_);
    const std::int64_t width = vectors * lanes_;
    // The last block also takes the lines that are too few for a vector.
    const std::int64_t blocks = divide_up(inner - inner % lanes_, width);
    const std::int64_t outer = routine_.operand(slot).count() * routine_.pages / (inner * length);
    return pass(
        length, blocks * outer, (vectors + 1) * (length + 1),
        [=, across = kernels_.across](const Page& page, const FourierPlan<Real>& plan,
                                      std::int64_t piece, void* scratch) {
          const std::int64_t first = piece % blocks * width;
          across(plan, reals_of(page, slot, false) + 2 * (piece / blocks * inner * length + first),
                 inner, piece % blocks + 1 < blocks ? width : inner - first, scratch);
        });
  }

 private:
  static Real* reals_of(const Page& page, std::size_t slot, bool is_real) {
    return is_real ? page.data<Real>(slot)
                   : reinterpret_cast<Real*>(page.data<std::complex<Real>>(slot));
  }

  Solver pass(std::int64_t length, std::int64_t pieces, std::int64_t scratch_rows,
              const auto& run_piece) const {
    const auto tables = std::make_shared<FourierTables<Real>>(length, routine_.has(AP_INVERSE));
    const int team = static_cast<int>(std::min<std::int64_t>(threads_, pieces));
    const auto bytes = static_cast<std::uint64_t>(round_up(scratch_rows * row_bytes_, cache_line));
    return {[=](const Page& page) {
              parallel_for(team, pieces, [&, plan = tables->plan()](std::int64_t piece) {
                run_piece(page, plan, piece,
                          page.scratch<void>(team > 1 ? team_member() * bytes : 0));
              });
            },
            team * bytes};
  }

  const Routine& routine_;
  int threads_;
  FourierKernels<Real> kernels_;
  std::int64_t lanes_;
  std::int64_t row_bytes_;
};

template <class Real>
Solver transform(const Routine& routine, int threads, const KernelSet& kernels) {
  using Complex = std::complex<Real>;
  const InLanes<Real> in_lanes(routine, threads, kernels);
  const bool gives_reals = routine.has(AP_REAL) && routine.has(AP_INVERSE);
  const std::size_t spectrum = gives_reals ? 0 : 1;
  const std::optional<Solver> first = in_lanes.down_columns();
  std::vector<Solver> passes{first         ? *first
                             : gives_reals ? down_columns<Complex, Real>(routine, threads)
                             : routine.has(AP_REAL)
                                 ? down_columns<Real, Complex>(routine, threads)
                                 : down_columns<Complex, Complex>(routine, threads)};
  std::int64_t inner = routine.operand(spectrum).rows;
  for (const std::int64_t length : {routine.n, routine.k}) {
    if (length == 1) break;
    const std::optional<Solver> next = in_lanes.across(spectrum, inner, length);
    passes.push_back(next ? *next : across<Complex>(routine, threads, spectrum, inner, length));
    inner *= length;
  }
  if (gives_reals) std::reverse(passes.begin(), passes.end());
  return {[passes](const Page& page) {
            for (const Solver& pass : passes) pass.run(page);
          },
          std::ranges::max(passes, {}, &Solver::workspace_bytes).workspace_bytes};
}

}  // namespace

Solver find_fft(const Routine& routine, const Options& options) {
  const auto points = static_cast<double>(routine.m * routine.n * routine.k * routine.pages);
  const int team = threads_for(2 * points, options.threads);
  return routine.type == ElementType::complex_f32
             ? transform<float>(routine, team, *options.kernels)
             : transform<double>(routine, team, *options.kernels);
}

}  // namespace arrayport::cpu
