#include "graph/flag.hpp"

#include <span>
#include <utility>

namespace arrayport::graph {
namespace {

struct Contents {
  ap_scalar number;
  Flag::Word word;
  Flag::Word padding;
};

}  // namespace

device::Data& Flag::lowered(device::Memory& memory, bool wants_room) {
  // Treat the flag as raised until the host has read it back.
  if (!std::exchange(is_lowered_, false) || !data_ || (wants_room && data_->shares_buffer())) {
    data_ = std::make_unique<device::Data>(sizeof(Contents));
    constexpr Contents zero{};
    const auto buffer = data_->to_write(memory);
    memory.insist(sizeof zero, [&] {
      memory.context().write(buffer->handle(), 0, std::as_bytes(std::span(&zero, 1)));
    });
  }
  return *data_;
}

std::unique_ptr<device::Data> Flag::room_for_number(device::Memory& memory, std::uint64_t size) {
  return std::make_unique<device::Data>(data_->to_write(memory), size);
}

bool Flag::was_raised(device::Data* number) {
  Contents contents{};
  data_->peek(0, std::as_writable_bytes(std::span(&contents, 1)));
  is_lowered_ = contents.word == 0;
  // A step that ran on another device may have moved either of them.
  if (is_lowered_ && number != nullptr && number->has_buffer_of(*data_))
    number->remember(std::as_bytes(std::span(&contents.number, 1)).first(number->size()));
  return !is_lowered_;
}

}  // namespace arrayport::graph
