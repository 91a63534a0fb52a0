#include "staging.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace arrayport::cuda {
namespace {
constexpr std::uint64_t slot_bytes = 4 << 20;
}

Staging::Slot& Staging::next_idle_slot() {
  Slot& slot = slots_.at(turn_++ % slots_.size());
  if (slot.memory == nullptr) AP_CUDA(cuMemHostAlloc, &slot.memory, slot_bytes, 0);
  if (slot.copied == nullptr) AP_CUDA(cuEventCreate, &slot.copied, CU_EVENT_DISABLE_TIMING);
  AP_CUDA(cuEventSynchronize, slot.copied);  // at once, if it was never recorded
  return slot;
}

void Staging::write(CUstream stream, CUdeviceptr target, const std::byte* source,
                    std::uint64_t size) {
  for (std::uint64_t at = 0; at < size; at += slot_bytes) {
    const std::uint64_t piece = std::min(slot_bytes, size - at);
    const Slot& slot = next_idle_slot();
    std::memcpy(slot.memory, source + at, piece);
    AP_CUDA(cuMemcpyHtoDAsync, target + at, slot.memory, piece, stream);
    AP_CUDA(cuEventRecord, slot.copied, stream);
  }
}

void Staging::read(CUstream stream, std::byte* target, CUdeviceptr source, std::uint64_t size) {
  const auto request = [&](std::uint64_t at) -> const Slot* {
    if (at >= size) return nullptr;
    const Slot& slot = next_idle_slot();
    AP_CUDA(cuMemcpyDtoHAsync, slot.memory, source + at, std::min(slot_bytes, size - at), stream);
    AP_CUDA(cuEventRecord, slot.copied, stream);
    return &slot;
  };
  const Slot* ahead = request(0);
  for (std::uint64_t at = 0; at < size; at += slot_bytes) {
    const Slot* slot = std::exchange(ahead, request(at + slot_bytes));
    AP_CUDA(cuEventSynchronize, slot->copied);
    std::memcpy(target + at, slot->memory, std::min(slot_bytes, size - at));
  }
}

void Staging::release() noexcept {
  for (Slot& slot : slots_) {
    if (slot.copied != nullptr) driver().cuEventDestroy(slot.copied);
    if (slot.memory != nullptr) driver().cuMemFreeHost(slot.memory);
    slot = {};
  }
}

}  // namespace arrayport::cuda
