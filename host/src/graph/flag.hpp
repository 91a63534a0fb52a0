#pragma once

#include <cstdint>
#include <memory>

#include "device/data.hpp"

namespace arrayport::graph {

// The word that kernels raise. It is kept while it stays lowered, so it seldom needs writing.
//
// Its buffer has room for one number before it. A plan that checks a guard and gives a number, as a
// loop's condition does, stores that number there, and one read brings back both.
class Flag {
 public:
  using Word = std::uint32_t;
  static constexpr std::int64_t offset = sizeof(ap_scalar) / sizeof(Word);  // in words

  // With `wants_room`, no earlier number is still in the buffer.
  device::Data& lowered(device::Memory& memory, bool wants_room);
  std::unique_ptr<device::Data> room_for_number(device::Memory& memory, std::uint64_t size);

  // Waits for the kernel that was last given the flag. `number`, if any, is from `room_for_number`.
  bool was_raised(device::Data* number);

  void release() { data_.reset(); }

 private:
  std::unique_ptr<device::Data> data_;
  bool is_lowered_ = false;
};

}  // namespace arrayport::graph
