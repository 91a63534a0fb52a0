#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include "plan.hpp"
#include "program/bytecode.hpp"
#include "program/schedule.hpp"

namespace arrayport::cpu {

// What the threads share in one pass of a run.
struct Launch {
  const Bytecode& bytecode;
  ap_arguments arguments;
  Schedule schedule;
  std::byte* partial_totals = nullptr;  // by fold, then by task; used if groups have chunks
  bool is_read_again = false;  // by a later pass, so what it stores should stay in the cache
};

std::int64_t partial_total_bytes(const Bytecode& bytecode, std::int64_t totals);

// One thread's interpreter.
class Worker {
 public:
  // How much memory a worker needs.
  static std::int64_t bytes_for(const Launch& launch);

  // Only the worker on the host's thread is given the client.
  Worker(const Launch& launch, std::byte* memory, const sdk::Client* client,
         std::atomic<bool>& stopped);

  void run_task(std::int64_t task);

  // Merges the totals of a group's chunks, once all have run, and writes them.
  void finish_group(std::int64_t group);

  // Whether the user has stopped the launch.
  bool poll();

  bool streams() const { return aligned_store_ != nullptr; }

 private:
  void open_cursors(std::byte* memory);
  bool shares_buffer(std::size_t slot, sdk::Role other_role) const;
  bool owns_buffer(std::size_t slot) const;
  bool trails_a_load(std::size_t slot) const;
  void run_patch(const Schedule::Point& corner);
  void run_row(std::int64_t lanes);
  void run_tile();
  void stage(sdk::Role role, const Schedule::Point& corner) const;
  void write_totals(std::int64_t group) const;
  std::byte* partial_totals(std::size_t fold, std::int64_t task) const;
  std::int64_t extent_from(const Schedule::Point& corner, unsigned axis) const;
  std::int64_t position_at(const Schedule::Point& corner, std::size_t slot) const;
  std::byte* address_at(const Schedule::Point& corner, std::size_t slot) const;

  const Launch& launch_;
  std::atomic<bool>& stopped_;
  const Bytecode& bytecode_;
  const Schedule& schedule_;
  const sdk::OperandUse* uses_;
  std::span<const ap_operand> operands_;
  const sdk::Client* client_;
  Cursor* cursors_;
  const Cursor* aligned_store_ = nullptr;  // the streamed store whose cache lines tiles follow
  Tile tile_;
  unsigned trips_ = 0;
};

}  // namespace arrayport::cpu
