// Every mode of every primitive. Unless the check is full, each primitive takes one type.
#include <algorithm>
#include <cmath>

#include "cases/cases.hpp"
#include "require.hpp"
#include "samples.hpp"
#include "trial.hpp"

namespace arrayport::conformance {
namespace {

using sdk::Primitive;
using sdk::PrimitiveKind;
using Values = std::function<Number(std::uint64_t)>;

constexpr std::uint64_t capacity = 1 << 18;

Values samples(Sample kind, ElementType type) {
  return [=](std::uint64_t k) { return sample(kind, type, k); };
}

// Terms on which a fold is exact however they are grouped.
Values terms_of(const Primitive& primitive) {
  if (primitive.mode == AP_OP_FOLD_PRODUCT) return samples(Sample::factors, primitive.type);
  const bool rounds = primitive.mode == AP_OP_FOLD_SUM && is_floating(primitive.type);
  return samples(rounds ? Sample::small : Sample::first, primitive.type);
}

class Setup {
 public:
  Setup(const Primitive& primitive, const Extents& extents)
      : primitive_(primitive), points_(sdk::element_count(extents)), trial_{extents, 0, {}, {}} {}

  Trial make() && {
    switch (primitive_.kind) {
      case PrimitiveKind::scan:
        add(points_, terms_of(primitive_));
        add(points_).tolerance.any_zero = true;
        break;
      case PrimitiveKind::recurrence: recurrence(); break;
      case PrimitiveKind::compress:
      case PrimitiveKind::find: compress(); break;
      case PrimitiveKind::sort: sort(); break;
      case PrimitiveKind::scatter: scatter(); break;
      case PrimitiveKind::convolve: convolve(); break;
    }
    return std::move(trial_);
  }

 private:
  Operand& add(std::uint64_t length, const Values& values = nullptr) {
    const std::size_t slot = trial_.operands.size();
    Operand& operand = trial_.operands.emplace_back(Operand(
        primitive_.type_of(slot), {length}, {1}, static_cast<std::int64_t>((points_ + slot) % 3)));
    if (values) operand.fill({length}, values);
    operand.geometry.strides[0] = 0;
    operand.geometry.length = length;
    return operand;
  }

  Number whole(double value) const { return cast(Number::of(value), primitive_.type); }

  // The polynomial 1 + z + z^2 + ... has its roots on the unit circle, so the outputs stay whole.
  void recurrence() {
    add(points_, samples(Sample::small, primitive_.type));
    add(points_).tolerance.any_zero = true;
    add(1 + points_ % 4,
        [&](std::uint64_t k) { return whole(k == 0 && points_ % 4 == 1 ? -1 : 1); });
  }

  void compress() {
    const auto is_kept = [&](std::uint64_t k) { return k == points_ / 2 || scramble(k) % 3 == 0; };
    std::uint64_t kept = 0;
    for (std::uint64_t k = 0; k < points_; ++k) kept += is_kept(k) ? 1 : 0;
    const Values mask = [&](std::uint64_t k) { return Number::of(is_kept(k)); };
    const bool finds = primitive_.kind == PrimitiveKind::find;
    add(points_, finds ? mask : samples(Sample::first, primitive_.type));
    add(points_ % 2 == 0 ? (kept + 1) / 2 : kept);
    if (!finds) add(points_, mask);
  }

  // Ties, special values, and neighbours that differ only in their last bits.
  void sort() {
    add(points_, [&](std::uint64_t k) {
      Number value = sample(Sample::first, primitive_.type, scramble(k) % (2 * special_pairs));
      if (size_of(value.type) == 8 && k % 2 == 0) value.bits.words[0] ^= scramble(k) % 64;
      return value;
    });
    add(points_);
  }

  void scatter() {
    const bool is_distinct = primitive_.mode == AP_SCATTER_DISTINCT;
    const std::uint64_t length = is_distinct ? points_ + 3 : points_ / 5 + 1;
    add(points_, terms_of(primitive_));
    add(length, samples(Sample::factors, primitive_.type)).tolerance.any_zero = true;
    add(points_, [&](std::uint64_t k) {
      const std::uint64_t place = is_distinct ? 2 * (points_ - 1 - k) : scramble(k) % (length + 2);
      return Number::of(static_cast<std::int64_t>(place) - 1);
    });
  }

  // The axes take the full, the same and the valid part in turn.
  void convolve() {
    std::array<Extents, 3> sizes;
    auto& [input, weights, origin] = sizes;
    for (std::uint64_t turn = points_; const std::uint64_t extent : trial_.extents) {
      weights.push_back(std::min<std::uint64_t>(extent, 2 + ++turn % 4));
      origin.push_back((weights.back() - 1) * (turn % 3) / 2);
      input.push_back(extent + (weights.back() - 1) * (turn % 3) - (weights.back() - 1));
    }
    for (const Extents& group : sizes) {
      for (const std::uint64_t size : group) trial_.scalars.push_back(sdk::to_scalar(size));
    }
    add(sdk::element_count(input), [&](std::uint64_t k) {
      return k % 97 == 50 ? whole(std::nan("")) : sample(Sample::small, primitive_.type, k);
    });
    add(points_).tolerance.any_zero = true;
    add(sdk::element_count(weights), [&](std::uint64_t k) {
      return k % 5 == 2 ? whole(0) : sample(Sample::small, primitive_.type, k + 7);
    });
  }

  const Primitive& primitive_;
  std::uint64_t points_;
  Trial trial_;
};

std::vector<Extents> sizes_of(PrimitiveKind kind) {
  switch (info(kind).rank) {
    case 1: return {{1}, {17}, {258}, {4099}, {140001}};
    case 2: return {{1, 3}, {7, 5}, {33, 9}, {300, 2}, {5003, 3}, {140001, 1}};
    case 3:
      return {{1, 1, 1},    {1, 17, 3},   {5, 33, 2},    {1, 301, 1},
              {1030, 3, 2}, {3, 4099, 1}, {1, 140001, 1}};
    default: return {{1}, {9}, {70, 5}, {3, 41}, {7, 6, 5}, {2, 3, 1, 4, 3}, {4100}, {301, 130}};
  }
}

void check(Kit& kit, const Primitive& primitive) {
  const char* operation = info(primitive.kind).name;
  const ap_primitive parameters = primitive.parameters();
  const std::string_view name(operation, std::strchr(operation, '/'));
  const std::string mode = sdk::is_fold(primitive.mode)
                               ? std::string(sdk::opcode_info(primitive.mode).name)
                               : "mode" + std::to_string(primitive.mode);
  for (const Extents& extents : sizes_of(primitive.kind)) {
    const std::string label = path(name, mode, primitive.type, text_of(extents));
    if (sdk::element_count(extents) > kit.settings.max_points) continue;
    kit.check(label, [&] {
      ap_plan* plan =
          kit.device.plan_for(operation, &parameters, std::as_bytes(std::span(&parameters, 1)));
      const auto oracle = [&](const ap_arguments& arguments) {
        run_primitive(primitive, arguments);
      };
      const Trial trial = Setup(primitive, extents).make();
      for (const std::string& problem : trial.run(kit.device, plan, oracle)) {
        require(problem.empty(), problem);
      }
    });
  }
}

}  // namespace

void check_primitives(Kit& kit) {
  for (std::size_t row = 0; row < sdk::primitive_table.size(); ++row) {
    for (unsigned mode = 0; mode <= AP_OP_FOLD_MAXIMUM; ++mode) {
      std::vector<Primitive> forms;
      for (const ElementType type : kit.types()) {
        const Primitive primitive{static_cast<PrimitiveKind>(row), type, mode, capacity};
        const bool has_output =
            std::ranges::count(kit.types(), primitive.type_of(Primitive::output)) > 0;
        if (primitive.exists() && has_output) forms.push_back(primitive);
      }
      if (forms.empty()) continue;
      // Counting from the end starts with the floating types, which most programs use.
      if (!kit.settings.full) forms = {forms[forms.size() - 1 - row % 3 % forms.size()]};
      for (const Primitive& primitive : forms) check(kit, primitive);
    }
  }
}

}  // namespace arrayport::conformance
