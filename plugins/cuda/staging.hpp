#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "driver.hpp"

namespace arrayport::cuda {

// Copies between pageable memory and the device, through a ring of pinned slots. While the device
// works on one slot, the host works on another. Every call needs the context to be current.
class Staging {
 public:
  // Returns once `source` has been read.
  void write(CUstream stream, CUdeviceptr target, const std::byte* source, std::uint64_t size);
  void read(CUstream stream, std::byte* target, CUdeviceptr source, std::uint64_t size);

  // The stream must be idle.
  void release() noexcept;

 private:
  struct Slot {
    void* memory = nullptr;
    CUevent copied = nullptr;
  };

  Slot& next_idle_slot();

  std::array<Slot, 4> slots_;
  std::size_t turn_ = 0;
};

}  // namespace arrayport::cuda
