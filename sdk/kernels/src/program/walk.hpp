#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "parameters.hpp"
#include "program/program.hpp"

namespace arrayport::kernels {

// The slots of loads, or of stores, that take consecutive elements of one buffer at each point.
using Record = std::vector<std::size_t>;

// A launch's index space, with its axes in the order that a kernel takes them. The lane axis is cut
// into runs of `width` points. `source/kernels/parameters.cl` is the kernel's side of this.
class Walk {
 public:
  Walk(const Program& program, const ap_arguments& arguments);

  // The axis along which most memory lies side by side, among those at least this long if any is.
  unsigned densest_axis(std::uint64_t least_extent) const;
  // An axis along which some loads lie side by side, though they do not along `axis`.
  std::optional<unsigned> axis_across(unsigned axis) const;
  bool lies_across(std::size_t slot, unsigned axis, unsigned across) const;

  void move_axis(unsigned from, unsigned to);

  std::uint64_t extent(unsigned axis) const { return arguments_.extents[order_.at(axis)]; }
  std::uint64_t points() const { return sdk::element_count({arguments_.extents, arguments_.rank}); }
  std::uint64_t length(std::size_t slot) const { return arguments_.operands[slot].length; }
  std::uint64_t runs(unsigned first_axis, unsigned end_axis) const;
  std::uint64_t reduced_runs() const { return runs(0, reduced_rank); }
  std::uint64_t kept_runs() const { return runs(reduced_rank, arguments_.rank); }
  bool lanes_are_reduced() const { return lane_axis < reduced_rank; }

  // How the runs of the loads and stores would lie in memory, if their points were neighbours.
  enum class Packs : std::uint8_t {
    whole,   // each is `width` elements side by side, aligned as one
    ragged,  // so are all but those that end a line or repeat one element
    unaligned
  };
  Packs packs() const;

  // The records of two or more fields, along axis 0.
  std::vector<Record> records() const;

  // Kernels are built for a few ranks, and for 32-bit or 64-bit indices.
  unsigned padded_rank() const { return arguments_.rank <= 3 ? arguments_.rank : AP_MAX_RANK; }
  bool is_wide() const { return is_wide_; }

  // A second stage has partial results in place of the `reduced` runs.
  Parameters parameters(std::span<const std::uint64_t> schedule, std::uint64_t reduced) const;

  unsigned reduced_rank;
  unsigned lane_axis = 0;
  std::uint64_t width = 1;
  // Each point of a run is then from another part of the lane axis, so that neighbouring runs have
  // neighbouring points in each lane. That fills sectors wherever the operands start.
  bool is_striped = false;

 private:
  std::int64_t stride(std::size_t slot, unsigned axis) const {
    return arguments_.operands[slot].strides[order_.at(axis)];
  }
  bool moves_memory(std::size_t slot) const;
  bool needs_wide_indices() const;

  const Program& program_;
  const ap_arguments& arguments_;
  std::array<unsigned, AP_MAX_RANK> order_{};
  bool is_wide_;
};

}  // namespace arrayport::kernels
