#pragma once

#include <functional>
#include <memory>

#include "arrayport/sdk/program_builder.hpp"
#include "device/launch.hpp"

namespace arrayport::device {

// One result of a fold whose terms come from many launches. They gather in a buffer on the device,
// which is folded into its first element whenever it is full, so their order is kept.
class RunningFold {
 public:
  using Run = std::function<void(const Launch&)>;

  // At most `most_at_once` terms come from one launch.
  RunningFold(unsigned opcode, ElementType type, Extent most_at_once, Run run);

  // Where the next `count` terms are to be written, side by side.
  Operand append(Extent count);
  // Writes the result there, and starts afresh.
  void finish(const Operand& result);

 private:
  sdk::ProgramBuilder code_;
  Extent capacity_;
  std::uint64_t bytes_;
  Run run_;
  std::unique_ptr<Data> terms_;
  Extent count_ = 0;
};

}  // namespace arrayport::device
