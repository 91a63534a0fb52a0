// All that the planner knows of a device.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "arrayport/element_type.hpp"
#include "arrayport/shape.hpp"

namespace arrayport::plan {

// In nanoseconds. See ap_costs.
struct Costs {
  double launch = 0;
  double byte = 0;
  double operation = 0;
  std::uint64_t fast_bytes = 0;

  // Of reading or writing `bytes`, in a pass over no more than that.
  double traffic(double bytes) const {
    constexpr double fast_memory_gain = 4;
    return bytes * byte / (bytes <= static_cast<double>(fast_bytes) ? fast_memory_gain : 1);
  }
  // Of `operations` at each of `points`. However few the points, each instruction lengthens the
  // program, which has to be compiled once and set up on every launch.
  double arithmetic(double operations, Extent points) const {
    constexpr double instructions_per_launch = 32;
    return operations *
           std::max(static_cast<double>(points) * operation, launch / instructions_per_launch);
  }
  // How many launches take as long as writing an array and reading it back.
  double launches_for_round_trip(std::uint64_t bytes) const {
    return traffic(2 * static_cast<double>(bytes)) / launch;
  }

  bool operator==(const Costs&) const = default;
};

// An instruction, as far as a provider may tell one from another.
struct Form {
  unsigned opcode;
  ElementType type;
  ElementType argument;  // its last one's type, or `type` if it has none

  auto operator<=>(const Form&) const = default;
};

struct Target {
  Costs costs;
  std::uint32_t max_operands = 0;  // of one program
  std::uint32_t max_scalars = 0;
  std::uint64_t memory_bytes = 0;
  std::uint64_t largest_buffer_bytes = 0;
  std::uint32_t compute_units = 1;
  std::vector<Form> declined{};  // those found so far; the CPU provider runs them

  // Whether so much can be on the device at once, with no spill and no slice.
  bool has_ample_room_for(std::uint64_t bytes) const {
    return bytes <= std::min(memory_bytes / 4, largest_buffer_bytes);
  }
  bool declines(const Form& form) const { return std::ranges::count(declined, form) > 0; }
  bool operator==(const Target&) const = default;
};

}  // namespace arrayport::plan
