// The interpreter's state, as a kernel sees it. A program runs one step at a time over a tile: a
// run of points, called lanes, that is short enough for all its values to stay in the first cache.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "arrayport/provider.h"
#include "arrayport/sdk/rounding.hpp"

namespace arrayport::cpu {

// A kernel may round its lanes up to whole blocks. What it computes past the end means nothing.
inline constexpr std::int64_t block_lanes = 32;
inline constexpr std::int64_t max_tile_lanes = 1024;
// Up to this stride, a load picks its lanes out of whole vectors.
inline constexpr std::int64_t max_shuffled_stride = 4;

using sdk::divide_up;
using sdk::round_up;

// A real value in every lane. A complex value is two planes.
struct Plane {
  void* data;
  std::int64_t stride;  // 1; or 0 if every lane is the same, and then one block is filled
};

// Whether a logical plane is true in any of its first lanes.
[[gnu::always_inline]] inline bool any_lane(const Plane& plane, std::int64_t lanes) {
  return std::memchr(plane.data, 1, plane.stride == 0 ? 1 : lanes) != nullptr;
}

// Where an operand lies. It counts in elements.
struct Cursor {
  void* data;
  std::int64_t origin;
  std::int64_t lane_stride;
  std::int64_t row_stride;
  std::int64_t length;  // of a gather or of bins; or how much of `data` may be lent to a plane
  bool streams;         // too large for the cache: stores bypass it, and loads read ahead
};

struct Step;

struct Tile {
  Plane* planes;
  const Cursor* cursors;
  const ap_scalar* scalars;
  std::int64_t lanes;
  std::int64_t first_lane;
  std::int64_t row;

  std::int64_t position(const Cursor& cursor) const {
    return cursor.origin + first_lane * cursor.lane_stride + row * cursor.row_stride;
  }
};

// An output may share memory with an input of its size, so a kernel reads a lane before writing it.
using StepFunction = void (*)(const Step&, const Tile&);

using PlaneId = std::uint32_t;

struct Step {
  StepFunction kernel;  // null for a jump, which is taken if plane in[0] is false in every lane
  // The outputs of a load or an aim lie in the operand's memory if they can, or else in its inputs.
  std::array<PlaneId, 4> in;
  std::array<PlaneId, 2> out;
  std::uint32_t slot;  // an operand, a scalar, or a jump's target
};

template <class T>
T* lanes_of(const Tile& tile, PlaneId plane) {
  return static_cast<T*>(tile.planes[plane].data);
}

// The operand's element in the tile's first lane.
template <class T>
T* first_element(const Tile& tile, const Cursor& cursor) {
  return static_cast<T*>(cursor.data) + tile.position(cursor);
}

}  // namespace arrayport::cpu
