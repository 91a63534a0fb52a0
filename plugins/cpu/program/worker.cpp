#include "program/worker.hpp"

#include <algorithm>
#include <cstring>

#include "kernels/transpose.hpp"

namespace arrayport::cpu {
namespace {

using sdk::Role;

// An output this large would not be found in the cache again, and would push out what might.
constexpr std::int64_t min_streamed_bytes = 12 << 20;
constexpr std::int64_t min_streamed_row_bytes = 1024;
// A smaller input may be in the cache, and then asking for it early only costs time.
constexpr std::int64_t min_read_ahead_bytes = 8 << 20;
constexpr std::int64_t max_cached_lead_bytes = 256 << 10;
constexpr unsigned trips_between_polls = 256;

std::int64_t bytes_of(const sdk::OperandUse& use) {
  return static_cast<std::int64_t>(size_of(use.type));
}

std::int64_t table_bytes(const Bytecode& bytecode) {
  const std::size_t bytes =
      bytecode.homes.size() * sizeof(Plane) + bytecode.signature.operands.size() * sizeof(Cursor);
  return round_up(static_cast<std::int64_t>(bytes), cache_line);
}

// A staged operand's patch, row by row. The padding keeps rows out of each other's cache sets.
std::int64_t panel_pitch(const Schedule& schedule, const sdk::OperandUse& use) {
  return round_up(schedule.patch[schedule.lane_axis], 2 * block_lanes) + cache_line / bytes_of(use);
}

std::int64_t panel_bytes(const Schedule& schedule, const sdk::OperandUse& use) {
  return panel_pitch(schedule, use) * schedule.patch[schedule.row_axis] * bytes_of(use);
}

std::int64_t total_bytes(const Schedule& schedule, const Bytecode::Fold& fold) {
  return round_up(schedule.totals_per_group() * fold.accumulator.bytes, cache_line);
}

}  // namespace

std::int64_t partial_total_bytes(const Bytecode& bytecode, std::int64_t totals) {
  return totals * bytecode.widest_total * static_cast<std::int64_t>(bytecode.folds.size());
}

std::int64_t Worker::bytes_for(const Launch& launch) {
  const auto& [bytecode, arguments, schedule, partial_totals, is_read_again] = launch;
  std::int64_t bytes = bytecode.plane_bytes + table_bytes(bytecode);
  for (const Bytecode::Fold& fold : bytecode.folds) bytes += total_bytes(schedule, fold);
  for (std::size_t slot = 0; schedule.stages && slot < arguments.operand_count; ++slot) {
    const sdk::OperandUse& use = bytecode.signature.operands[slot];
    if (schedule.is_staged(use.role, arguments.operands[slot])) bytes += panel_bytes(schedule, use);
  }
  return bytes;
}

Worker::Worker(const Launch& launch, std::byte* memory, const sdk::Client* client,
               std::atomic<bool>& stopped)
    : launch_(launch),
      stopped_(stopped),
      bytecode_(launch.bytecode),
      schedule_(launch.schedule),
      uses_(bytecode_.signature.operands.data()),
      operands_(launch.arguments.operands, launch.arguments.operand_count),
      client_(client),
      cursors_(reinterpret_cast<Cursor*>(memory + bytecode_.plane_bytes)),
      tile_{reinterpret_cast<Plane*>(cursors_ + operands_.size()),
            cursors_,
            launch.arguments.scalars,
            std::min(block_lanes, schedule_.patch[schedule_.lane_axis]),
            0,
            0} {
  std::transform(bytecode_.homes.begin(), bytecode_.homes.end(), tile_.planes,
                 [memory](Bytecode::Home home) {
                   return Plane{memory + home.offset, home.stride};
                 });
  open_cursors(memory + bytecode_.plane_bytes + table_bytes(bytecode_));
  for (const Step& step : bytecode_.prologue) step.kernel(step, tile_);
}

// `memory` is for totals and panels.
void Worker::open_cursors(std::byte* memory) {
  for (std::size_t slot = 0; slot < operands_.size(); ++slot) {
    const ap_operand& operand = operands_[slot];
    const sdk::OperandUse& use = uses_[slot];
    Cursor& cursor = cursors_[slot];
    cursor = {nullptr, 0, schedule_.lane_stride(operand), schedule_.row_stride(operand), 0, false};
    if (use.role == Role::position) continue;
    if (schedule_.is_staged(use.role, operand)) {
      cursor = {memory, 0, 1, panel_pitch(schedule_, use), INT64_MAX, false};
      memory += panel_bytes(schedule_, use);
      continue;
    }
    const Buffer& buffer = sdk::buffer_of<Buffer>(operand);
    cursor.data = buffer.data();
    if (use.role == Role::gather) {
      cursor.length = static_cast<std::int64_t>(operand.length);
    } else if (use.role == Role::load) {
      const bool may_change = bytecode_.outlives_a_store[slot] && shares_buffer(slot, Role::store);
      cursor.length = may_change ? 0 : static_cast<std::int64_t>(buffer.size()) / bytes_of(use);
      const std::int64_t walked =
          std::min(schedule_.points * bytes_of(use), static_cast<std::int64_t>(buffer.size()));
      cursor.streams =
          cursor.lane_stride == 1 && walked >= min_read_ahead_bytes && !trails_a_load(slot);
    } else if (use.role == Role::store && cursor.lane_stride == 1) {
      cursor.streams =
          !launch_.is_read_again && schedule_.points * bytes_of(use) >= min_streamed_bytes &&
          schedule_.patch[schedule_.lane_axis] * bytes_of(use) >= min_streamed_row_bytes &&
          !shares_buffer(slot, Role::load);
      if (cursor.streams) aligned_store_ = &cursor;
      if (!cursor.streams && owns_buffer(slot)) cursor.length = INT64_MAX;
    }
  }
  for (const Bytecode::Fold& fold : bytecode_.folds) {
    const bool keeps_lanes = schedule_.lane_axis >= schedule_.reduced_rank;
    const bool keeps_rows = schedule_.row_axis >= schedule_.reduced_rank;
    const auto bins = static_cast<std::int64_t>(operands_[fold.slot].length);
    cursors_[fold.slot] = {
        memory, 0, keeps_lanes ? 1 : 0, keeps_rows ? schedule_.totals_per_row() : 0, bins, false};
    memory += total_bytes(schedule_, fold);
  }
}

bool Worker::shares_buffer(std::size_t slot, Role other_role) const {
  for (std::size_t other = 0; other < operands_.size(); ++other) {
    if (uses_[other].role == other_role && operands_[other].buffer == operands_[slot].buffer) {
      return true;
    }
  }
  return false;
}

bool Worker::owns_buffer(std::size_t slot) const {
  const auto has_it = [&](const ap_operand& other) {
    return other.buffer == operands_[slot].buffer;
  };
  return std::count_if(operands_.begin(), operands_.end(), has_it) == 1;
}

// Whether another load walks the same memory a little ahead, as in a stencil.
bool Worker::trails_a_load(std::size_t slot) const {
  const ap_operand& operand = operands_[slot];
  for (std::size_t other = 0; other < operands_.size(); ++other) {
    const ap_operand& leader = operands_[other];
    const std::int64_t lead = (leader.offset - operand.offset) * bytes_of(uses_[slot]);
    if (uses_[other].role == Role::load && leader.buffer == operand.buffer && lead > 0 &&
        lead <= max_cached_lead_bytes &&
        std::equal(operand.strides, operand.strides + schedule_.rank, leader.strides)) {
      return true;
    }
  }
  return false;
}

void Worker::run_task(std::int64_t task) {
  if (schedule_.reduced_rank == 0) return run_patch(schedule_.corner(task, 0));

  const std::int64_t chunks = schedule_.chunks_per_group;
  const std::int64_t group = task / chunks;
  const std::int64_t chunk = task % chunks;
  const std::int64_t totals = schedule_.totals_per_group();
  for (const auto& [slot, accumulator] : bytecode_.folds)
    accumulator.start(cursors_[slot].data, totals);
  const std::int64_t end = schedule_.patches_per_group * (chunk + 1) / chunks;
  for (std::int64_t index = schedule_.patches_per_group * chunk / chunks; index < end; ++index) {
    run_patch(schedule_.corner(group, index));
  }
  if (chunks == 1) return write_totals(group);
  for (std::size_t fold = 0; fold < bytecode_.folds.size(); ++fold) {
    const auto& [slot, accumulator] = bytecode_.folds[fold];
    std::memcpy(partial_totals(fold, task), cursors_[slot].data, totals * accumulator.bytes);
  }
}

void Worker::finish_group(std::int64_t group) {
  const std::int64_t chunks = schedule_.chunks_per_group;
  const std::int64_t totals = schedule_.totals_per_group();
  for (std::size_t fold = 0; fold < bytecode_.folds.size(); ++fold) {
    const auto& [slot, accumulator] = bytecode_.folds[fold];
    const auto of_chunk = [&](std::int64_t k) { return partial_totals(fold, group * chunks + k); };
    for (std::int64_t gap = 1; gap < chunks; gap *= 2) {
      for (std::int64_t k = 0; k + gap < chunks; k += 2 * gap) {
        accumulator.merge(of_chunk(k), of_chunk(k + gap), totals);
      }
    }
    std::memcpy(cursors_[slot].data, of_chunk(0), totals * accumulator.bytes);
  }
  write_totals(group);
}

bool Worker::poll() {
  if (client_ != nullptr && client_->interrupted()) stopped_ = true;
  return stopped_;
}

void Worker::run_patch(const Schedule::Point& corner) {
  for (std::size_t slot = 0; slot < operands_.size(); ++slot) {
    const Role role = uses_[slot].role;
    if (role == Role::fold || schedule_.is_staged(role, operands_[slot])) continue;
    cursors_[slot].origin = position_at(corner, slot);
  }
  if (schedule_.stages) stage(Role::load, corner);
  const std::int64_t lanes = extent_from(corner, schedule_.lane_axis);
  const std::int64_t rows = extent_from(corner, schedule_.row_axis);
  for (tile_.row = 0; tile_.row < rows; ++tile_.row) run_row(lanes);
  if (schedule_.stages) stage(Role::store, corner);
}

void Worker::run_row(std::int64_t lanes) {
  tile_.first_lane = 0;
  tile_.lanes = schedule_.tile_lanes;
  if (aligned_store_ != nullptr && bytecode_.folds.empty() && lanes > tile_.lanes) {
    const std::int64_t line_lanes = cache_line / bytes_of(uses_[aligned_store_ - cursors_]);
    tile_.lanes -= tile_.position(*aligned_store_) % line_lanes;
  }
  while (tile_.first_lane < lanes) {
    tile_.lanes = std::min(tile_.lanes, lanes - tile_.first_lane);
    run_tile();
    tile_.first_lane += tile_.lanes;
    tile_.lanes = schedule_.tile_lanes;
  }
}

void Worker::run_tile() {
  const Step* const first = bytecode_.body.data();
  const Step* const end = first + bytecode_.body.size();
  for (const Step* step = first; step != end;) {
    if (step->kernel != nullptr) [[likely]] {
      step->kernel(*step, tile_);
      ++step;
    } else if (!any_lane(tile_.planes[step->in[0]], tile_.lanes)) {
      if ((++trips_ % trips_between_polls == 0 && poll()) || stopped_) return;
      step = first + step->slot;
    } else {
      ++step;
    }
  }
}

// Moves the staged operands of one role between their buffers and their panels.
void Worker::stage(Role role, const Schedule::Point& corner) const {
  const std::int64_t lanes = extent_from(corner, schedule_.lane_axis);
  const std::int64_t rows = extent_from(corner, schedule_.row_axis);
  for (std::size_t slot = 0; slot < operands_.size(); ++slot) {
    const ap_operand& operand = operands_[slot];
    if (uses_[slot].role != role || !schedule_.is_staged(role, operand)) continue;
    const Lines panel{cursors_[slot].data, cursors_[slot].row_stride, 1};
    const Lines buffer{address_at(corner, slot), schedule_.lane_stride(operand),
                       schedule_.row_stride(operand)};
    if (role == Role::load) {
      transpose(size_of(uses_[slot].type), panel, buffer, lanes, rows);
    } else {
      transpose(size_of(uses_[slot].type), buffer, panel, rows, lanes);
    }
  }
}

void Worker::write_totals(std::int64_t group) const {
  const Schedule::Point corner = schedule_.corner(group, 0);
  const auto kept = [&](unsigned axis) { return schedule_.kept(axis, extent_from(corner, axis)); };
  const std::int64_t lanes = kept(schedule_.lane_axis);
  const std::int64_t rows = kept(schedule_.row_axis);
  const std::int64_t pitch = schedule_.totals_per_row();
  for (const auto& [slot, accumulator] : bytecode_.folds) {
    std::byte* target = address_at(corner, slot);
    const auto* totals = static_cast<const std::byte*>(cursors_[slot].data);
    const std::int64_t row_stride = schedule_.row_stride(operands_[slot]);
    if (schedule_.bins > 0) {
      accumulator.finish(target, 1, totals, cursors_[slot].length);
      continue;
    }
    if (pitch == 1) {
      accumulator.finish(target, row_stride, totals, rows);
      continue;
    }
    for (std::int64_t row = 0; row < rows; ++row) {
      accumulator.finish(target + row * row_stride * bytes_of(uses_[slot]),
                         schedule_.lane_stride(operands_[slot]),
                         totals + row * pitch * accumulator.bytes, lanes);
    }
  }
}

std::byte* Worker::partial_totals(std::size_t fold, std::int64_t task) const {
  const std::int64_t index = static_cast<std::int64_t>(fold) * schedule_.tasks() + task;
  return launch_.partial_totals + index * schedule_.totals_per_group() * bytecode_.widest_total;
}

std::int64_t Worker::extent_from(const Schedule::Point& corner, unsigned axis) const {
  return std::min(schedule_.patch[axis], schedule_.extents[axis] - corner[axis]);
}

std::int64_t Worker::position_at(const Schedule::Point& corner, std::size_t slot) const {
  const ap_operand& operand = operands_[slot];
  std::int64_t position = operand.offset;
  for (unsigned axis = 0; axis < schedule_.rank; ++axis) {
    position += corner[axis] * operand.strides[axis];
  }
  return position;
}

std::byte* Worker::address_at(const Schedule::Point& corner, std::size_t slot) const {
  return sdk::buffer_of<Buffer>(operands_[slot]).data() +
         position_at(corner, slot) * bytes_of(uses_[slot]);
}

}  // namespace arrayport::cpu
