// How an array is held, and the JSON form of that.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "arrayport/element_type.hpp"

namespace arrayport {

enum class Storage : std::uint8_t { dense_real, dense_complex_interleaved, sparse };

enum class Layout : std::uint8_t {
  column_major_contiguous,
  strided,  // a view
  opaque,   // no strided form, as for a sparse matrix
};

enum class Residency : std::uint8_t {
  host,  // spilled
  device,
  mirrored,  // valid in both
  unknown,   // not yet computed
};

struct Representation {
  ElementType element_type;
  Storage storage;
  Layout layout;
  std::vector<std::uint64_t> shape;
  Residency residency;

  bool operator==(const Representation&) const = default;
};

AP_EXPORT std::string to_json(const Representation& representation);

// Throws `invalid` for unknown or missing keys, unknown values and pairs that contradict each
// other.
AP_EXPORT Representation representation_from_json(std::string_view text);

}  // namespace arrayport
