// Holds each kind of work to the limits of a good GPU kernel, in counts that need no GPU. It prints
// what it counted.
#include <gtest/gtest.h>

#include <cstdio>
#include <functional>
#include <string>

#include "fixture.hpp"
#include "mock/control.hpp"

namespace arrayport {
namespace {

using enum ElementType;

constexpr Extent metered = 1 << 18;
constexpr Extent large = 1 << 24;
constexpr std::size_t longest_chain = 512;
constexpr std::size_t fewest_blocks = 1024;

// Metered kernels must not be kept on disk.
const Runtime& runtime() {
  static const Runtime shared([] {
    Config config = cuda_config();
    config.cache_dir.clear();
    return config;
  }());
  return shared;
}

Array number(double value) { return constant(runtime(), value); }
Array row(const std::vector<double>& values) {
  return upload<double>(runtime(), {1, values.size()}, values);
}

// What every case is given, all stored.
struct Inputs {
  explicit Inputs(const Shape& shape)
      : x(uniform(runtime(), f64, shape)), y(1 + x / 1e6), mask(x > 0.5) {}
  Array x;  // between 0 and 1
  Array y;  // near 1
  Array mask;
};

using Work = std::function<Array(const Inputs&)>;

CudaMockReading reading_of(const Inputs& inputs, const Work& work) {
  runtime().wait();
  cuda_mock_take_reading();
  const Array result = work(inputs);
  runtime().wait();
  return cuda_mock_take_reading();
}

enum class Form : std::uint8_t {
  column,
  odd,
  square,
  odd_square,
  three_rows,
  three_columns,
  short_lines,
  odd_short_lines,
  pages,
  large_pages
};

Shape shape_of(Form form, Extent count) {
  const Extent side = Extent{1} << (std::bit_width(count) / 2);
  switch (form) {
    case Form::column: return {count, 1};
    case Form::odd: return {count - 7, 1};
    case Form::square: return {side, side};
    case Form::odd_square: return {side - 1, side + 1};
    case Form::odd_short_lines: return {33, count / 33};
    case Form::three_rows: return {3, count / 3};
    case Form::three_columns: return {count / 3, 3};
    case Form::pages: return {24, 24, count / (24 * 24)};
    case Form::large_pages: return {64, 64, count / (64 * 64)};
    default: return {20, count / 20};
  }
}

struct Case {
  const char* name;
  Form form;
  Work work;
  double least_bytes;    // for each element: what it must read and write
  double most_overhead;  // of sector bytes over those
  std::size_t most_kernels;
};

template <Axis Along>
Array summed(const Inputs& in) {
  return sum(in.x, Along);
}
template <Axis Along>
Array scanned(const Inputs& in) {
  return cumsum(in.x, Along);
}
template <Axis Along>
Array sorted(const Inputs& in) {
  return sort(in.x, Along);
}

Array triad(const Inputs& in) { return in.x + 2 * in.y; }
Array masked(const Inputs& in) { return index(in.x, std::array{Subscript(in.mask)}); }

// `count` elements along an axis of a matrix, from subscript `first` on.
Array part(const Array& x, Axis axis, std::int64_t first, Extent count) {
  std::array<Subscript, 2> subscripts{All{}, All{}};
  subscripts.at(axis) = Slice{first, 1, count};
  return index(x, subscripts);
}

Array rotated_rows(const Inputs& in) {
  return concatenate(std::array{part(in.x, 0, 2, 2), 2 * part(in.x, 0, 1, 1)}, 0);
}

// Subscripts that the host need not check: each element's own position, or all the first.
Subscript places(const Inputs& in, double step) {
  const Extent count = in.x.count();
  const double last = step * static_cast<double>(count - 1);
  return Positions{cast(range(runtime(), {0, step, last, count}), i64), count};
}

Array assigned(const Inputs& in, double step) {
  Array target = zeros(runtime(), f64, in.x.shape());
  assign(target, std::array{places(in, step)}, in.x);
  return target;
}

// The subscripts are read twice, since they must be checked first.
Array binned(const Array& fractions, const Inputs& in, Extent bins) {
  const Array subscripts = floor(fractions * static_cast<double>(bins)) + 1;
  return accumulate_at(Accumulation::sum, subscripts, bins, in.y, number(0));
}

// Nine outputs, each of which reads nearly all of both arrays.
Array correlated(const Inputs& in) {
  return convolve(in.x, part(in.y, 1, 1, in.y.extent(1) - 8), ConvolutionPart::valid);
}

Array filtered(const Inputs& in, const std::vector<double>& feedback) {
  return filter({number(1), row(feedback), 0}, in.x);
}

std::vector<Case> cases() {
  using enum Form;
  const auto convolved = [](Extent rows, Extent columns) {
    return [=](const Inputs& in) {
      return convolve(in.x, ones(runtime(), f64, {rows, columns}), ConvolutionPart::same);
    };
  };
  return {
      {"map", column, triad, 24, 1.25, 1},
      {"map_odd", odd, triad, 24, 1.25, 1},
      {"map_unaligned", column, [](auto& in) { return part(in.x, 0, 2, in.x.count() - 1) + 1; }, 16,
       1.25, 1},
      {"broadcast_3xN", three_rows, [](auto& in) { return in.x - sum(in.y, 0); }, 24, 1.25, 1},
      {"broadcast_Nx3", three_columns, [](auto& in) { return in.x - sum(in.y, 1); }, 24, 1.25, 1},
      {"stack_3xN", three_rows, rotated_rows, 16, 1.25, 1},
      {"transpose", square, [](auto& in) { return transpose(in.x) + 1; }, 16, 1.25, 1},
      {"sum", column, summed<0>, 8, 1.25, 2},
      {"sum_odd", odd, summed<0>, 8, 1.25, 2},
      {"sum_columns", square, summed<0>, 8, 1.25, 2},
      {"sum_rows", square, summed<1>, 8, 1.25, 2},
      {"sum_columns_odd", odd_square, summed<0>, 8, 1.25, 2},
      {"sum_rows_odd", odd_square, summed<1>, 8, 1.25, 2},
      {"sum_3xN_down", three_rows, summed<0>, 8 + 8.0 / 3, 1.25, 1},
      {"sum_3xN_twice", three_rows, [](auto& in) { return sum(sum(in.x, 0), 1); }, 8, 1.25, 2},
      {"sum_Nx3_down", three_columns, summed<0>, 8, 1.25, 2},
      {"sum_Nx3_across", three_columns, summed<1>, 8 + 8.0 / 3, 1.25, 1},
      {"sum_short_odd", odd_short_lines, summed<0>, 8 + 8.0 / 33, 1.25, 1},
      {"sum_3xN_across", three_rows, summed<1>, 8, 1.25, 2},
      {"sum_short", short_lines, summed<0>, 8.4, 1.25, 1},
      {"cumsum", column, scanned<0>, 16, 1.75, 3},
      {"cumsum_odd", odd, scanned<0>, 16, 1.75, 3},
      {"cumsum_columns", square, scanned<0>, 16, 1.75, 3},
      {"cumsum_rows", square, scanned<1>, 16, 1.75, 3},
      {"cumsum_3xN_down", three_rows, scanned<0>, 16, 1.75, 3},
      {"cumsum_3xN_across", three_rows, scanned<1>, 16, 1.75, 3},
      {"cumsum_Nx3_down", three_columns, scanned<0>, 16, 1.75, 3},
      {"cumsum_Nx3_across", three_columns, scanned<1>, 16, 1.75, 3},
      {"cumsum_short", short_lines, scanned<0>, 16, 1.75, 3},
      {"cumprod", column, [](auto& in) { return cumprod(in.y, 0); }, 16, 1.75, 4},
      {"prod", column, [](auto& in) { return prod(in.y, 0); }, 8, 1.75, 12},
      {"prod_columns", square, [](auto& in) { return prod(in.y, 0); }, 8, 1.75, 12},
      {"prod_rows", square, [](auto& in) { return prod(in.y, 1); }, 8, 1.75, 12},
      {"prod_with_zeros", column, [](auto& in) { return prod(in.y * in.mask, 0); }, 9, 1.75, 12},
      {"prod_complex", column, [](auto& in) { return prod(complex(in.y, in.x / 1e6), 0); }, 16,
       1.75, 12},
      {"integer_sum_rows", square, [](auto& in) { return native_sum(cast(in.y, i32), 1); }, 8, 1.25,
       3},
      {"integer_sum", column, [](auto& in) { return native_sum(cast(in.y, i32)); }, 8, 1.25, 3},
      {"mask", column, masked, 13, 2.5, 4},
      {"mask_odd", odd, masked, 13, 2.5, 4},
      {"find", column, [](auto& in) { return find(in.mask); }, 5, 2.5, 4},
      {"find_odd", odd, [](auto& in) { return find(in.mask); }, 5, 2.5, 4},
      {"sort", column, sorted<0>, 16, 15, 8},
      {"sort_odd", odd, sorted<0>, 16, 15, 8},
      {"sort_order", column, [](auto& in) { return sort_with_order(in.x, 0).order; }, 16, 15, 9},
      {"sort_3xN", three_rows, sorted<0>, 16, 1.25, 1},
      {"sort_Nx3", three_columns, sorted<0>, 16, 15, 8},
      {"sort_short", short_lines, sorted<0>, 16, 1.25, 1},
      {"assign", column, [](auto& in) { return assigned(in, 1); }, 24, 5, 5},
      {"assign_crowded", column, [](auto& in) { return assigned(in, 0); }, 24, 5, 5},
      {"ten_bins", column, [](auto& in) { return binned(in.x, in, 10); }, 24, 1.25, 5},
      {"ten_bins_crowded", odd, [](auto& in) { return binned(in.x / 10, in, 10); }, 24, 1.25, 5},
      {"many_bins", column, [](auto& in) { return binned(in.x, in, 1000); }, 24, 1.25, 5},
      {"median", column, [](auto& in) { return median(in.x, 0); }, 8, 15, 16},
      {"median_short", short_lines, [](auto& in) { return median(in.x, 0); }, 8.4, 15, 8},
      {"convolve_5x5", square, convolved(5, 5), 16, 1.5, 2},
      {"convolve_long", column, convolved(600, 1), 16, 3, 2},
      {"convolve_3xN", three_rows, convolved(3, 7), 16, 1.75, 2},
      {"convolve_to_few", square, correlated, 2 * 8 * 9, 1.5, 2},
      {"page_qr", large_pages, [](auto& in) { return page_qr(in.x).first; }, 24, 2, 3},
      {"page_determinant", pages, [](auto& in) { return page_determinant(in.x); }, 8, 6, 8},
      {"page_solve", pages, [](auto& in) { return page_solve(in.x, sum(in.y, 1)).x; }, 16, 5, 9},
      {"random_single", column, [](auto& in) { return uniform(runtime(), f32, in.x.shape()); }, 4,
       1.25, 1},
      {"filter", column,
       [](auto& in) {
         return filtered(in, {1, -0.5, 0.1});
       },
       16, 8, 16},
      {"filter_order_32", column,
       [](auto& in) {
         std::vector feedback(33, 0.01);
         feedback[0] = 1;
         return filtered(in, feedback);
       },
       16, 12, 64},
  };
}

class Metered : public testing::TestWithParam<Case> {};

TEST_P(Metered, StaysWithinItsLimits) {
  const Case& given = GetParam();
  const Inputs inputs(shape_of(given.form, metered));
  const CudaMockReading reading = reading_of(inputs, given.work);
  const double overhead = static_cast<double>(reading.sector_bytes) /
                          (given.least_bytes * static_cast<double>(inputs.x.count()));

  // At the large size only the launches are wanted. Nothing is computed, so a mask selects nothing,
  // and the blocks are those that count it.
  cuda_mock_run_dry(true);
  const Inputs many(shape_of(given.form, large));
  const std::size_t blocks = reading_of(many, given.work).most_blocks;
  cuda_mock_run_dry(false);

  std::printf("%-20s %6.2f overhead %5zu chain %3zu kernels %7zu blocks\n", given.name, overhead,
              reading.longest_chain, reading.kernels, blocks);
  EXPECT_GE(overhead, 0.6) << "the meter has missed some accesses";
  EXPECT_LE(overhead, given.most_overhead);
  EXPECT_LE(reading.longest_chain, longest_chain);
  EXPECT_LE(reading.kernels, given.most_kernels);
  EXPECT_GE(blocks, fewest_blocks);
  EXPECT_EQ(runtime().statistics().fallbacks, 0);
}

std::string name_of(const testing::TestParamInfo<Case>& test) { return test.param.name; }

INSTANTIATE_TEST_SUITE_P(Work, Metered, testing::ValuesIn(cases()), name_of);

TEST(Meter, CountsATriadExactly) {
  const CudaMockReading reading = reading_of(Inputs({metered, 1}), triad);
  EXPECT_EQ(reading.sector_bytes, 3 * metered * sizeof(double));
  EXPECT_EQ(reading.longest_chain, 3);
}

TEST(Meter, SeesAKernelThatIsNotCoalesced) {
  // Each thread reads 8 bytes of a sector of its own, and the warp writes side by side.
  constexpr Extent count = metered / 16;
  const CudaMockReading reading = reading_of(Inputs({metered, 1}), [](const Inputs& in) {
    return index(in.x, std::array{Subscript(Slice{1, 16, count})}) + 1;
  });
  EXPECT_EQ(reading.sector_bytes, count * (32 + sizeof(double)));
}

TEST(Meter, AStencilStepWithARimIsOneKernel) {
  const CudaMockReading reading =
      reading_of(Inputs(shape_of(Form::square, metered)), [](const Inputs& in) {
        const Extent inside = in.x.extent(0) - 2;
        const auto block = [&](std::int64_t row, std::int64_t column) {
          return std::array<Subscript, 2>{Slice{row, 1, inside}, Slice{column, 1, inside}};
        };
        Array u = in.x;
        assign(u, block(2, 2),
               index(u, block(1, 2)) + index(u, block(3, 2)) + index(u, block(2, 1)) +
                   index(u, block(2, 3)));
        return u;
      });
  EXPECT_EQ(reading.kernels, 1);
}

TEST(Meter, OneCrowdedElementOfAScatterIsShared) {
  // So many places rule out a fold into bins.
  const CudaMockReading reading = reading_of(Inputs({metered, 1}), [](const Inputs& in) {
    return accumulate_at(Accumulation::sum, floor(in.y), metered, in.x, number(0));
  });
  EXPECT_LE(reading.longest_chain, longest_chain);
}

TEST(Meter, AProductThatUnderflowsIsSerialOnlyUntilItDoes) {
  const Work underflowing = [](auto& in) { return prod(in.x, 0); };
  EXPECT_LE(reading_of(Inputs({metered, 1}), underflowing).longest_chain, 1025);
}

// A display's watchdog minds the longest launch, so serial work is cut into several.
TEST(Meter, SerialWorkTakesNoLongerLaunchesForALongerArray) {
  for (const Work& work : std::initializer_list<Work>{
           [](auto& in) { return native_sum(cast(in.x * 1e9, i32)); },
           [](auto& in) { return native_cumsum(cast(in.x * 1e9, i32), 0); },
           [](auto& in) {
             return filtered(in, {1, -2});
           },
           [](auto& in) {
             return accumulate_at(Accumulation::product, floor(in.y), 1, in.y, number(0));
           }}) {
    const std::size_t shorter = reading_of(Inputs({metered, 1}), work).longest_chain;
    EXPECT_GE(shorter, metered);
    EXPECT_LT(reading_of(Inputs({2 * metered + 5, 1}), work).longest_chain, shorter * 3 / 2);
  }
}

}  // namespace
}  // namespace arrayport
