#pragma once

#include <cstddef>
#include <cstdint>

namespace arrayport::cpu {

inline constexpr std::size_t cache_line = 64;

// Host memory: its own, aligned to a cache line, or borrowed for reading.
class Buffer {
 public:
  explicit Buffer(std::uint64_t size);
  Buffer(const void* borrowed, std::uint64_t size);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  std::byte* data() const { return data_; }
  std::uint64_t size() const { return size_; }
  bool is_borrowed() const { return borrowed_; }

 private:
  std::byte* data_;
  std::uint64_t size_;
  bool borrowed_ = false;
};

std::uint64_t physical_memory();

}  // namespace arrayport::cpu
