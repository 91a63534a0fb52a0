#include "assembler/registers.hpp"

#include <algorithm>
#include <bit>

namespace arrayport::cpu {
namespace {

using Value = VectorOp::Value;

constexpr std::size_t min_vectors = 2;
constexpr std::size_t max_vectors = 8;
constexpr std::size_t max_trip_length = 512;  // so that the loop stays decoded
constexpr std::uint32_t nowhere = UINT32_MAX;

bool is_shared(const VectorOp& operation) {
  return operation.code == VectorOp::Code::constant ||
         operation.code == VectorOp::Code::load_uniform;
}

std::vector<VectorOp> interleaved(std::span<const VectorOp> operations, int vectors) {
  std::vector<VectorOp> result;
  std::vector<Value> first_copy;
  for (const VectorOp& operation : operations) {
    first_copy.push_back(static_cast<Value>(result.size()));
    for (int vector = 0; vector < (is_shared(operation) ? 1 : vectors); ++vector) {
      VectorOp& copy = result.emplace_back(operation);
      copy.vector = static_cast<std::uint8_t>(vector);
      for (Value& value : copy.arguments()) {
        value = first_copy[value] + (is_shared(operations[value]) ? 0 : vector);
      }
    }
  }
  return result;
}

// For each value, the places that read it, from the last to the first.
std::vector<std::vector<Value>> find_readers(std::span<const VectorOp> operations) {
  std::vector<std::vector<Value>> readers(operations.size());
  for (auto at = static_cast<Value>(operations.size()); at-- > 0;) {
    for (const Value value : operations[at].arguments()) readers[value].push_back(at);
  }
  return readers;
}

// When the registers run out, the value that is needed latest goes to the stack.
class RegisterAllocator {
 public:
  RegisterAllocator(std::span<const VectorOp> operations, int registers)
      : readers_(find_readers(operations)),
        slots_(operations.size(), nowhere),
        holders_(registers, nowhere) {}

  void place(VectorOp operation, Value value) {
    const VectorOp original = operation;
    for (Value& argument : operation.arguments()) argument = fetch(argument);
    for (const Value argument : original.arguments()) {
      readers_[argument].pop_back();
      if (readers_[argument].empty()) holders_[register_of(argument)] = nowhere;
    }
    trip_.instructions.push_back({operation, operation.is_store() ? 0 : take(value)});
  }

  Trip finish() && { return std::move(trip_); }

 private:
  std::uint32_t register_of(Value value) const {
    return std::find(holders_.begin(), holders_.end(), value) - holders_.begin();
  }

  std::uint32_t fetch(Value value) {
    if (const std::uint32_t known = register_of(value); known < holders_.size()) return known;
    const std::uint32_t chosen = take(value);
    trip_.instructions.push_back({{VectorOp::Code::reload, 0, 0, {}, slots_[value]}, chosen});
    return chosen;
  }

  std::uint32_t take(Value value) {
    const auto next_use = [&](Value held) {
      return held == nowhere ? nowhere : readers_[held].back();
    };
    const auto holder = std::max_element(holders_.begin(), holders_.end(), [&](Value a, Value b) {
      return next_use(a) < next_use(b);
    });
    const auto chosen = static_cast<std::uint32_t>(holder - holders_.begin());
    if (*holder != nowhere && slots_[*holder] == nowhere) {
      slots_[*holder] = trip_.stack_slots++;
      trip_.instructions.push_back({{VectorOp::Code::spill, 1, 0, {chosen}, slots_[*holder]}, 0});
    }
    *holder = value;
    return chosen;
  }

  std::vector<std::vector<Value>> readers_;  // that are still to come
  std::vector<std::uint32_t> slots_;         // by value
  std::vector<Value> holders_;               // by register
  Trip trip_;
};

}  // namespace

int vectors_per_trip(std::span<const VectorOp> operations, int registers) {
  const std::vector<std::vector<Value>> readers = find_readers(operations);
  std::vector<std::size_t> deaths(operations.size());
  std::size_t live = 0;
  std::size_t most_live = 1;
  for (std::size_t at = 0; at < operations.size(); ++at) {
    live -= deaths[at];
    if (readers[at].empty() || is_shared(operations[at])) continue;
    ++deaths[readers[at].front()];
    most_live = std::max(most_live, ++live);
  }
  const std::size_t fitting = std::min(registers / most_live, max_trip_length / operations.size());
  return static_cast<int>(std::bit_floor(std::clamp(fitting, min_vectors, max_vectors)));
}

Trip allocate_registers(std::span<const VectorOp> operations, int vectors, int registers) {
  const std::vector<VectorOp> unrolled = interleaved(operations, vectors);
  RegisterAllocator allocator(unrolled, registers);
  for (Value at = 0; at < unrolled.size(); ++at) allocator.place(unrolled[at], at);
  return std::move(allocator).finish();
}

}  // namespace arrayport::cpu
