#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include "device/data.hpp"

namespace arrayport::graph {

// The word that kernels raise. It is kept while it stays lowered, so it seldom needs writing.
class Flag {
 public:
  device::Data& lowered(device::Memory& memory) {
    // Treat the flag as raised until the host has read it back.
    if (!std::exchange(is_lowered_, false) || !data_) {
      data_ = std::make_unique<device::Data>(sizeof(Word));
      constexpr Word zero = 0;
      const auto buffer = data_->to_write(memory);
      memory.insist(sizeof zero, [&] {
        memory.context().write(buffer->handle(), 0, std::as_bytes(std::span(&zero, 1)));
      });
    }
    return *data_;
  }

  // Waits for the kernel that was last given the flag.
  bool was_raised() {
    Word word = 0;
    data_->peek(0, std::as_writable_bytes(std::span(&word, 1)));
    is_lowered_ = word == 0;
    return !is_lowered_;
  }

  void release() { data_.reset(); }

 private:
  using Word = std::uint32_t;

  std::unique_ptr<device::Data> data_;
  bool is_lowered_ = false;
};

}  // namespace arrayport::graph
