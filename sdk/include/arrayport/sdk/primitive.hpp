// Validation of primitives, and of the arguments that they run on.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "arrayport/sdk/program_check.hpp"

namespace arrayport::sdk {

enum class PrimitiveKind : std::uint8_t {
  scan,
  recurrence,
  compress,
  sort,
  scatter,
  convolve,
  find
};

struct PrimitiveInfo {
  const char* name;
  unsigned rank;  // 0 for any
  unsigned operand_count;
};

inline constexpr std::array<PrimitiveInfo, 7> primitive_table{{
    {AP_SCAN, 3, 2},
    {AP_RECURRENCE, 3, 3},
    {AP_COMPRESS, 1, 3},
    {AP_SORT, 2, 2},
    {AP_SCATTER, 1, 3},
    {AP_CONVOLVE, 0, 3},
    {AP_FIND, 1, 2},
}};

constexpr const PrimitiveInfo& info(PrimitiveKind kind) {
  return primitive_table.at(static_cast<std::size_t>(kind));
}

struct Primitive {
  static constexpr std::size_t input = 0;
  static constexpr std::size_t output = 1;
  static constexpr std::size_t extra = 2;

  PrimitiveKind kind;
  ElementType type;
  unsigned mode = 0;
  std::uint64_t capacity = 0;

  bool has(unsigned mode_bit) const { return (mode & mode_bit) != 0; }

  bool exists() const {
    if (folds_pairs(mode)) return false;
    switch (kind) {
      case PrimitiveKind::scan: return fold_accepts(mode, type);
      case PrimitiveKind::compress: return mode <= AP_COMPRESS_POSITIONS;
      case PrimitiveKind::sort:
        return mode <= (AP_SORT_DESCENDING | AP_SORT_ORDER) && !is_complex(type);
      case PrimitiveKind::scatter: return mode <= AP_SCATTER_DISTINCT || fold_accepts(mode, type);
      case PrimitiveKind::convolve: return mode <= AP_CONVOLVE_SKIPS_ZEROS && is_floating(type);
      case PrimitiveKind::find: return mode == 0 && type == ElementType::logical;
      default: return mode == 0 && is_floating(type);
    }
  }

  ElementType type_of(std::size_t slot) const {
    const bool gives_positions = (kind == PrimitiveKind::compress && has(AP_COMPRESS_POSITIONS)) ||
                                 (kind == PrimitiveKind::sort && has(AP_SORT_ORDER));
    if (slot == output && gives_positions) return ElementType::i64;
    if (slot == output && kind == PrimitiveKind::find) return ElementType::f64;
    if (slot == extra && kind == PrimitiveKind::scatter) return ElementType::i64;
    return slot == extra && kind == PrimitiveKind::compress ? ElementType::logical : type;
  }

  ap_primitive parameters() const {
    return {sizeof(ap_primitive), static_cast<std::uint16_t>(type),
            static_cast<std::uint16_t>(mode), capacity};
  }

  bool operator==(const Primitive&) const = default;
};

// Empty for any other operation. Throws `unsupported` for a type or mode that it does not know.
inline std::optional<Primitive> primitive_of(const ap_operation& operation) {
  for (std::uint8_t row = 0; const PrimitiveInfo& known : primitive_table) {
    const PrimitiveKind kind{row++};
    if (std::string_view(known.name) != operation.name) continue;
    const auto& given = *static_cast<const ap_primitive*>(operation.parameters);
    const Primitive primitive{kind, static_cast<ElementType>(given.type), given.mode,
                              given.capacity};
    if (given.type >= AP_ELEMENT_TYPE_COUNT || !primitive.exists()) {
      throw Error(ErrorCode::unsupported, operation.name, ": there is no mode ", given.mode,
                  " for type ", given.type);
    }
    checked_product("capacity", given.capacity, 64);  // so that no workspace size overflows
    return primitive;
  }
  return std::nullopt;
}

// The sizes of a convolution. Past its rank, extents are 1 and the origin is 0.
struct Convolution {
  using Sizes = std::array<std::int64_t, AP_MAX_RANK>;

  explicit Convolution(const ap_arguments& arguments) {
    for (unsigned axis = 0; axis < AP_MAX_RANK; ++axis) {
      const bool exists = axis < arguments.rank;
      const auto scalar = [&](unsigned group) {
        return from_scalar<std::int64_t>(arguments.scalars[group * arguments.rank + axis]);
      };
      output[axis] = exists ? static_cast<std::int64_t>(arguments.extents[axis]) : 1;
      input[axis] = exists ? scalar(0) : 1;
      weights[axis] = exists ? scalar(1) : 1;
      origin[axis] = exists ? scalar(2) : 0;
    }
  }

  static std::uint64_t count(const Sizes& extents) {
    return element_count({reinterpret_cast<const std::uint64_t*>(extents.data()), extents.size()});
  }

  Sizes output{};
  Sizes input{};
  Sizes weights{};
  Sizes origin{};
};

// Checks the counts, the lengths and each operand's reach. `bytes_of(slot)` is the size of that
// operand's buffer.
template <class BytesOf>
void check_arguments(const Primitive& primitive, const ap_arguments& arguments, BytesOf bytes_of) {
  const auto [name, rank, operand_count] = info(primitive.kind);
  const bool convolves = primitive.kind == PrimitiveKind::convolve;
  if (arguments.rank < 1 || arguments.rank > AP_MAX_RANK || (rank != 0 && arguments.rank != rank)) {
    throw Error(ErrorCode::invalid, name, ": rank ", arguments.rank, " does not suit it");
  }
  check_length_equal("operands", operand_count, arguments.operand_count);
  check_length_equal("scalars", convolves ? 3 * arguments.rank : 0, arguments.scalar_count);
  const std::uint64_t points = element_count({arguments.extents, arguments.rank});
  check_length_at_least("points", 1, points);
  check_length_at_least("capacity", points, primitive.capacity);

  std::array<std::optional<std::uint64_t>, 3> lengths{points, points, points};
  if (primitive.kind == PrimitiveKind::compress || primitive.kind == PrimitiveKind::find ||
      primitive.kind == PrimitiveKind::scatter) {
    lengths[Primitive::output].reset();
  } else if (convolves) {
    const Convolution sizes(arguments);
    lengths = {Convolution::count(sizes.input), points, Convolution::count(sizes.weights)};
  } else {
    lengths[Primitive::extra].reset();
  }

  for (std::size_t slot = 0; slot < operand_count; ++slot) {
    constexpr std::array labels{"input", "output", "operand 2"};
    constexpr std::int64_t unit = 1;
    const ap_operand& operand = arguments.operands[slot];
    if (operand.buffer == nullptr) throw Error(ErrorCode::invalid, labels.at(slot), ": no buffer");
    check_length_at_least(labels.at(slot), 1, operand.length);
    check_length_equal(labels.at(slot), lengths.at(slot).value_or(operand.length), operand.length);
    check_reach(labels.at(slot), operand.offset, {&operand.length, 1}, {&unit, 1},
                bytes_of(slot) / size_of(primitive.type_of(slot)));
  }
}

}  // namespace arrayport::sdk
