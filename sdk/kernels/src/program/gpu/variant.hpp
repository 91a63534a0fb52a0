// What the maps and reductions of a GPU share. Neighbouring work-items take neighbouring memory:
// packs of up to 16 bytes where those are aligned, and otherwise single elements, from several
// stripes at once or through local memory.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "program/schedule.hpp"

namespace arrayport::kernels {

std::uint32_t largest_group_for(const Target& target);

// The points of a run, along an axis of that extent.
std::uint32_t lanes_for(const Program& program, std::uint64_t extent);

// Makes the walk's runs striped, and narrower if its lane axis is short.
void stripe(Walk& walk);

// With the walk's runs as they stand.
Variant variant_of(std::string_view name, std::uint32_t group_size, const Walk& walk);

// A variant that moves records through local memory, if the walk has any that fit beside
// `bytes_per_item` of other things. Its runs are single points.
std::optional<Variant> with_records(const Program& program, const Target& target, const Walk& walk,
                                    Variant variant, std::uint64_t bytes_per_item);

}  // namespace arrayport::kernels
