// Every fold on every type that it takes, along and across the memory.
#include <cmath>

#include "cases/cases.hpp"
#include "pack.hpp"

namespace arrayport::conformance {
namespace {

using enum ElementType;

Case fold_case(unsigned opcode, ElementType type, std::string_view suffix = "") {
  Sample kind = Sample::first;
  if (opcode == AP_OP_FOLD_SUM && !is_signed_integer(type)) kind = Sample::small;
  if (opcode == AP_OP_FOLD_PRODUCT && type != i8) kind = Sample::factors;
  return {path("reduce", sdk::opcode_info(opcode).name, type).append(suffix),
          [=](Pack& pack) { pack.fold(opcode, pack.load(type, kind)); }};
}

// Few values, so that most tie, and runs of NaN. Indices are in no order, so that the order of the
// points cannot stand in for them.
Case pair_case(unsigned opcode, ElementType type) {
  const auto pair = [type](std::uint64_t k) {
    const std::uint64_t bits = scramble(k);
    const double value = k % 64 < 9 || bits % 7 == 0 ? NAN : static_cast<double>(bits % 5) - 2.5;
    return from_complex({value, static_cast<double>(bits >> 44U)}, type);
  };
  return {path("reduce", sdk::opcode_info(opcode).name, type),
          [=](Pack& pack) { pack.fold(opcode, pack.load(type, pair)); }};
}

// Its first term is 0, and any stretch of the others overflows.
void product_in_order(Pack& pack) {
  const sdk::Value index = pack.position(AP_OP_INDEX, i64, {}, 0);
  pack.trial.operands.back().geometry.offset = 0;
  pack.fold(AP_OP_FOLD_PRODUCT, pack.add(AP_OP_CAST, f32, {index}));
}

// Adding these one by one is 1% out.
void accurate_sum(Pack& pack) {
  const std::uint64_t points = pack.trial.extents[0];
  pack.fold(AP_OP_FOLD_SUM, pack.scalar(Number::of(0.1F)));
  Operand& total = pack.trial.operands.back();
  total.tolerance.ulps = 64;
  total.known_result = Number::of(static_cast<float>(double{0.1F} * static_cast<double>(points)));
}

void fold_and_store(Pack& pack) {
  const sdk::Value x = pack.load(f32, Sample::small);
  const sdk::Value square = pack.add(AP_OP_multiply, f32, {x, x});
  pack.store(square);
  pack.fold(AP_OP_FOLD_SUM, square);
}

void fold_of_records(Pack& pack) {
  const std::vector<sdk::Value> point = pack.load_record(f32, 3);
  pack.store_record(std::array{point[2], point[0]});
  pack.fold(AP_OP_FOLD_MAXIMUM, pack.add(AP_OP_subtract, f32, {point[0], point[1]}));
}

// The form of a softmax: a fold, work on its result, and points that read that and their own
// stores.
void passes(Pack& pack) {
  const auto written = [&] { return pack.trial.operands.size() - 1; };
  const sdk::Value x = pack.load(f32, Sample::small);
  pack.store(pack.add(AP_OP_multiply, f32, {x, x}));
  const std::size_t squares = written();
  pack.fold(AP_OP_FOLD_SUM, x);
  const std::size_t sums = written();

  pack.barrier(AP_AT_EACH_RESULT);
  pack.store(pack.add(AP_OP_add, f32, {pack.load_back(sums), pack.scalar(Number::of(0.5F))}));
  const std::size_t shifts = written();

  pack.barrier(AP_AT_EACH_POINT);
  pack.fold(AP_OP_FOLD_MAXIMUM,
            pack.add(AP_OP_subtract, f32, {pack.load_back(squares), pack.load_back(shifts)}));
  const std::size_t peaks = written();

  pack.barrier(AP_AT_EACH_POINT);
  pack.store(pack.add(AP_OP_add, f32, {pack.load_back(peaks), pack.load(f32, Sample::small)}));
}

// Some places name no bin, and the first bin gets no term.
Case bins_case(unsigned opcode, ElementType type, std::uint64_t length) {
  const auto place = [length](std::uint64_t k) {
    const auto bin = static_cast<std::int64_t>(scramble(k) % (length + 3)) - 1;
    return Number::of(bin == 0 ? INT64_MIN : bin);
  };
  const Sample kind = opcode == AP_OP_BIN_SUM ? Sample::small : Sample::first;
  return {path("reduce", sdk::opcode_info(opcode).name, type, length), [=](Pack& pack) {
            const sdk::Value term = pack.load(type, kind);
            pack.fold_into_bins(opcode, term, pack.load(i64, place), length);
          }};
}

// Its term is the same at every point, and it stores too.
void count_and_store(Pack& pack) {
  const sdk::Value place = pack.add(AP_OP_CAST, i64, {pack.load(f32, Sample::small)});
  pack.store(place);
  pack.fold_into_bins(AP_OP_BIN_SUM, pack.scalar(Number::of(1.0F)), place, 3);
}

// Together they are too large for a GPU's local memory.
void many_histograms(Pack& pack) {
  for (int k = 0; k < 8; ++k) bins_case(AP_OP_BIN_SUM, f32, AP_MAX_BINS - k).write(pack);
}

void check_bins(Kit& kit) {
  std::vector<Case> cases;
  for (const ElementType type : kit.types()) {
    for (unsigned opcode = AP_OP_BIN_SUM; opcode <= AP_OP_BIN_MAXIMUM; ++opcode) {
      const bool is_usual = type == (opcode == AP_OP_BIN_SUM       ? f64
                                     : opcode == AP_OP_BIN_MINIMUM ? i16
                                                                   : f32);
      if (sdk::bins_accept(opcode, type) && (is_usual || kit.settings.full))
        cases.push_back(bins_case(opcode, type, 2 + 3 * cases.size()));
    }
  }
  const std::vector<Scene> scenes{{Layout::offset, {1}, 1},
                                  {Layout::reversed, {1031}, 1},
                                  {Layout::transposed, {130, 67}, 2},
                                  {Layout::broadcast, {33, 7}, 2},
                                  {Layout::contiguous, {140009}, 1}};
  run_packed(kit, cases, scenes);
  run_packed(kit, {{"reduce/many-histograms", many_histograms}}, scenes);
  run_packed(
      kit,
      {bins_case(AP_OP_BIN_SUM, f32, AP_MAX_BINS), {"reduce/count-and-store", count_and_store}},
      scenes);
}

std::vector<Scene> scenes_for(const Kit& kit) {
  std::vector<Scene> scenes;
  std::size_t turn = 0;
  for (const Extents& extents :
       {Extents{1, 1}, {2, 300}, {7, 33}, {33, 7}, {300, 2}, {130, 67}, {5003, 3}, {40009, 1}}) {
    for (const Layout layout : layouts) {
      const bool is_usual = layout == Layout::contiguous || layout == Layout::transposed;
      if (kit.settings.full || is_usual || ++turn % 3 == 0) scenes.push_back({layout, extents, 1});
    }
  }
  scenes.push_back({Layout::transposed, {9, 35}, 2});
  scenes.push_back({Layout::transposed, {2050, 37}, 1});
  for (const Layout layout : layouts) {
    if (!kit.settings.full) continue;
    scenes.push_back({layout, {1031}, 1});
    scenes.push_back({layout, {33, 5, 7}, 2});
    scenes.push_back({layout, {3, 2, 1, 3, 2, 2, 3, 5}, 5});
  }
  return scenes;
}

}  // namespace

void check_folds(Kit& kit) {
  std::vector<Case> in_order;
  std::vector<Case> in_any_order;
  std::vector<Case> of_pairs;
  for (const ElementType type : kit.types()) {
    for (const unsigned opcode : {AP_OP_FOLD_LEAST_PAIR, AP_OP_FOLD_GREATEST_PAIR}) {
      if (is_complex(type)) of_pairs.push_back(pair_case(opcode, type));
    }
    for (unsigned opcode = AP_OP_FOLD_SUM; opcode <= AP_OP_FOLD_MAXIMUM; ++opcode) {
      if (!sdk::fold_accepts(opcode, type)) continue;
      (sdk::is_ordered(opcode, type) ? in_order : in_any_order).push_back(fold_case(opcode, type));
    }
  }
  const std::vector<Scene> scenes = scenes_for(kit);
  run_packed(kit, in_order, scenes);
  run_packed(kit, in_any_order, scenes);
  run_packed(kit, of_pairs, scenes);
  run_packed(kit, {{"reduce/passes", passes}}, scenes);
  run_packed(kit, {{"reduce/records", fold_of_records}},
             {{Layout::offset, {7, 33}, 1},
              {Layout::reversed, {300, 2}, 1},
              {Layout::contiguous, {15013}, 1}});
  check_bins(kit);
  // A small kernel may take a wider path than a large one.
  run_packed(
      kit,
      {{"reduce/fold-and-store", fold_and_store}, fold_case(AP_OP_FOLD_MAXIMUM, i16, "-alone")},
      scenes);
  run_packed(kit, {fold_case(AP_OP_FOLD_SUM, i8, "-alone")}, scenes);
  run_packed(kit, {{"reduce/product-in-order", product_in_order}},
             {{Layout::contiguous, {70001}, 1}});
  run_packed(kit, {{"reduce/accurate-sum", accurate_sum}}, {{Layout::contiguous, {1 << 20}, 1}});
}

}  // namespace arrayport::conformance
