// Which kernel runs a launch, and how its work-items share the points.
#pragma once

#include <compare>
#include <cstdint>
#include <string_view>
#include <vector>

#include "arrayport/kernels/backend.hpp"
#include "program/walk.hpp"

namespace arrayport::kernels {

inline constexpr std::uint64_t tile_cells = 1024;
inline constexpr std::uint64_t max_totals = 64;

// In local memory. An odd one spreads a field of a warp's records over the banks.
inline std::uint64_t pitch_of(const Record& record) { return record.size() | 1U; }

// What is fixed when a kernel is built.
struct Variant {
  std::string_view name;
  std::uint32_t group_size;
  std::uint32_t lanes;
  bool has_whole_packs = false;  // so that no load or store need be tested
  bool is_striped = false;
  std::uint64_t staged = 0;  // one bit for each operand that goes through local memory
  std::vector<Record> records{};
  std::uint64_t bin_cells = 0;  // of local memory, for each fold into bins

  auto operator<=>(const Variant&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Stage {
  std::uint64_t groups;
  std::uint64_t reduced;
  std::vector<std::uint64_t> words;  // the template's `Schedule`
};

struct Schedule {
  Variant variant;
  std::vector<Stage> stages;
};

// These arrange the walk to suit. No count of processors enters, so no result depends on one.
Schedule schedule_gpu_map(const Program& program, const Target& target, Walk& walk);
Schedule schedule_gpu_reduction(const Program& program, const Target& target, Walk& walk);
Schedule schedule_for_cpu(const Program& program, Walk& walk);
Schedule schedule_for_bins(const Program& program, const Target& target, Walk& walk);

// Puts the lane axis first among the reduced or among the kept.
void choose_reduction_lanes(const Program& program, Walk& walk, std::uint64_t least_extent);

// The runs of each result in chunks: about `wanted` of them, if their totals fit the workspace.
struct Chunks {
  Chunks(const Program& program, const Walk& walk, std::uint64_t wanted, std::uint64_t totals);
  std::uint64_t size;
  std::uint64_t count;
};

}  // namespace arrayport::kernels
