#include "program/walk.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <tuple>

#include "launcher.hpp"

namespace arrayport::kernels {

using sdk::Role;

Walk::Walk(const Program& program, const ap_arguments& arguments)
    : reduced_rank(arguments.reduced_rank),
      program_(program),
      arguments_(arguments),
      is_wide_(needs_wide_indices()) {
  std::iota(order_.begin(), order_.end(), 0);
}

bool Walk::needs_wide_indices() const {
  constexpr std::int64_t limit = INT32_MAX;
  const std::span extents(arguments_.extents, arguments_.rank);
  for (const ap_operand& operand : std::span(arguments_.operands, arguments_.operand_count)) {
    const auto [lowest, highest] = sdk::reach("operand", 0, extents, operand.strides);
    if (lowest < -limit || highest > limit) return true;
  }
  // Groups and tiles pass the last point, but not by this much.
  return points() > limit / 2;
}

unsigned Walk::densest_axis(std::uint64_t least_extent) const {
  const auto merit = [&](unsigned axis) {
    int density = 0;
    for (std::size_t slot = 0; slot < arguments_.operand_count; ++slot) {
      const Role role = program_.signature.operands[slot].role;
      // What passes hand on for each result is little beside what they read at each point.
      const bool is_per_result =
          program_.signature.has_barrier && arguments_.operands[slot].strides[0] == 0;
      if (std::abs(stride(slot, axis)) != 1 || is_per_result) continue;
      if (role == Role::load) density += 2;
      if (role == Role::store) density += 3;
    }
    return std::tuple(std::min(extent(axis), least_extent), density);
  };
  unsigned best = 0;
  for (unsigned axis = 1; axis < arguments_.rank; ++axis) {
    if (merit(axis) > merit(best)) best = axis;
  }
  return best;
}

bool Walk::lies_across(std::size_t slot, unsigned axis, unsigned across) const {
  return program_.signature.operands[slot].role == Role::load && extent(across) > 1 &&
         std::abs(stride(slot, across)) == 1 && std::abs(stride(slot, axis)) > 1;
}

std::optional<unsigned> Walk::axis_across(unsigned axis) const {
  for (unsigned across = 0; across < arguments_.rank; ++across) {
    for (std::size_t slot = 0; slot < arguments_.operand_count; ++slot) {
      if (lies_across(slot, axis, across)) return across;
    }
  }
  return std::nullopt;
}

bool Walk::moves_memory(std::size_t slot) const {
  const Role role = program_.signature.operands[slot].role;
  return role == Role::load || role == Role::store;
}

Walk::Packs Walk::packs() const {
  const auto is_aligned = [&](std::int64_t elements) {
    return elements % static_cast<std::int64_t>(width) == 0;
  };
  bool are_whole = extent(lane_axis) % width == 0;
  for (std::size_t slot = 0; slot < arguments_.operand_count; ++slot) {
    if (!moves_memory(slot)) continue;
    if (stride(slot, lane_axis) == 0) {
      are_whole = false;
      continue;
    }
    if (!is_aligned(arguments_.operands[slot].offset)) return Packs::unaligned;
    for (unsigned axis = 0; axis < arguments_.rank; ++axis) {
      if (axis == lane_axis ? stride(slot, axis) != 1 : !is_aligned(stride(slot, axis)))
        return Packs::unaligned;
    }
  }
  return are_whole ? Packs::whole : Packs::ragged;
}

std::vector<Record> Walk::records() const {
  const auto& operands = arguments_.operands;
  std::vector<std::size_t> strided;
  for (std::size_t slot = 0; slot < arguments_.operand_count; ++slot) {
    if (moves_memory(slot) && std::abs(stride(slot, 0)) > 1) strided.push_back(slot);
  }
  std::ranges::stable_sort(strided, {}, [&](std::size_t slot) { return operands[slot].offset; });

  const auto& uses = program_.signature.operands;
  const auto move_together = [&](std::size_t a, std::size_t b) {
    return operands[a].buffer == operands[b].buffer && uses[a].role == uses[b].role &&
           uses[a].type == uses[b].type &&
           std::equal(operands[a].strides, operands[a].strides + arguments_.rank,
                      operands[b].strides);
  };
  std::vector<Record> found;
  for (const std::size_t slot : strided) {
    const auto record = std::ranges::find_if(found, [&](const Record& other) {
      return move_together(slot, other.back()) &&
             operands[slot].offset == operands[other.back()].offset + 1 &&
             std::ssize(other) < std::abs(stride(slot, 0));
    });
    (record == found.end() ? found.emplace_back() : *record).push_back(slot);
  }
  std::erase_if(found, [](const Record& record) { return record.size() == 1; });
  // The offsets of different buffers must not decide which kernel is built.
  std::ranges::sort(found);
  return found;
}

void Walk::move_axis(unsigned from, unsigned to) {
  for (; from > to; --from) std::swap(order_.at(from), order_.at(from - 1));
}

std::uint64_t Walk::runs(unsigned first_axis, unsigned end_axis) const {
  std::uint64_t count = 1;
  for (unsigned axis = first_axis; axis < std::min(end_axis, arguments_.rank); ++axis) {
    // Stripes of whole warps start as well aligned as their line does.
    count *= axis != lane_axis
                 ? extent(axis)
                 : sdk::round_up(divide_up(extent(axis), width), is_striped ? warp : 1);
  }
  return count;
}

Parameters Walk::parameters(std::span<const std::uint64_t> schedule, std::uint64_t reduced) const {
  Parameters packed;
  const auto add = [&](std::uint64_t word) {
    if (is_wide_) return packed.add(word);
    packed.add(static_cast<std::uint32_t>(word));
  };
  for (unsigned axis = 0; axis < padded_rank(); ++axis) add(runs(axis, axis + 1));
  for (const std::uint64_t word : {std::uint64_t{reduced_rank}, std::uint64_t{lane_axis},
                                   extent(lane_axis), width, reduced, kept_runs()}) {
    add(word);
  }
  std::for_each(schedule.begin(), schedule.end(), add);

  const std::uint64_t point_gap = is_striped ? runs(lane_axis, lane_axis + 1) : 1;
  const std::uint64_t run_gap = is_striped ? 1 : width;
  const sdk::Signature& signature = program_.signature;
  for (std::size_t slot = 0; slot < signature.operands.size(); ++slot) {
    packed.add(arguments_.operands[slot].offset);
    add(stride(slot, lane_axis) * point_gap);
    for (unsigned axis = 0; axis < (padded_rank() | 1U); ++axis) {
      add(axis < arguments_.rank ? stride(slot, axis) * (axis == lane_axis ? run_gap : 1) : 0);
    }
  }
  for (std::size_t slot = 0; slot < signature.operands.size(); ++slot) {
    const Role role = signature.operands[slot].role;
    if (role == Role::gather || role == Role::bins) packed.add(arguments_.operands[slot].length);
  }
  for (std::size_t slot = 0; slot < signature.scalars.size(); ++slot) {
    packed.add_bytes(&arguments_.scalars[slot],
                     std::max<std::size_t>(size_of(signature.scalars[slot]), 8), 8);
  }
  packed.align(8);
  return packed;
}

}  // namespace arrayport::kernels
