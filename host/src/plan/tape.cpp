#include "plan/tape.hpp"

#include <algorithm>
#include <utility>

namespace arrayport::plan {

ValueId Tape::add(Value value) {
  if (value.origin == no_slot) value.origin = value.slot = slot_count++;
  values.push_back(value);
  return static_cast<ValueId>(values.size() - 1);
}

ValueId Tape::add(Value value, Strided map) {
  value.detail = static_cast<std::uint32_t>(maps.size());
  maps.push_back(std::move(map));
  return add(value);
}

ValueId Tape::add(Value value, Call call) {
  value.detail = static_cast<std::uint32_t>(calls.size());
  calls.push_back(std::move(call));
  return add(value);
}

bool Tape::operator==(const Tape& other) const {
  const auto same_bits = [](const ap_scalar& a, const ap_scalar& b) {
    return std::ranges::equal(a.words, b.words);
  };
  return values == other.values && maps == other.maps && calls == other.calls &&
         body == other.body && std::ranges::equal(literals, other.literals, same_bits);
}

// Of the fields that tell the tapes of one program apart. Equality checks the rest.
std::size_t hash_of(const Tape& tape) {
  std::uint64_t hash = 0;
  const auto mix = [&hash](std::uint64_t word) { hash = (hash ^ word) * 0x100000001b3 + 1; };
  for (const Value& value : tape.values) {
    mix(value.count + (std::uint64_t{value.opcode} << 40U) +
        (std::uint64_t{value.input[0]} << 48U));
  }
  for (const Strided& map : tape.maps) mix(map.access.offset);
  if (tape.body) mix(tape.body->region.count());
  return hash;
}

}  // namespace arrayport::plan
