#include "device/data.hpp"

#include <cstring>
#include <utility>

#include "arrayport/sdk/checked_size.hpp"

namespace arrayport::device {
namespace {

// A download leaves a copy only if the host has room for this many more.
constexpr std::uint64_t mirror_margin = 4;

bool in_host_memory(const Memory& memory) { return memory.context().computes_in_host_memory(); }

std::shared_ptr<std::byte> copy_of(const std::byte* bytes, std::uint64_t size) {
  auto copy = allocate_on_host(size);
  std::memcpy(copy.get(), bytes, size);
  return copy;
}

}  // namespace

Data::Data(HostBytes bytes, std::uint64_t size)
    : size_(size), state_(State::defined), host_is_lent_(true), host_(std::move(bytes)) {}

Data::Data(Memory& memory, std::span<const std::byte> bytes, std::shared_ptr<const void> owner)
    : size_(bytes.size()), state_(State::defined) {
  if (size_ == 0) return;
  const bool fits = size_ <= memory.largest_buffer();
  if (owner && (in_host_memory(memory) || !fits)) {
    host_ = HostBytes(std::move(owner), bytes.data());
    host_is_lent_ = true;
    if (fits) to_read(memory);
  } else if (fits) {
    copy_to(memory, bytes.data());
  } else {
    host_ = copy_of(bytes.data(), size_);
  }
}

Data::Data(std::shared_ptr<Buffer> buffer, std::uint64_t size)
    : size_(size), state_(State::defined), buffer_(std::move(buffer)) {
  touch();
}

Residency Data::residency(const Memory& selected, ByteRange part) const {
  if (size_ == 0) return Residency::device;
  if (!is_in_reach()) return host_ ? Residency::host : Residency::unknown;
  if (!is_on(selected) && in_host_memory(buffer_->memory())) return Residency::host;
  return (host_ && !is_borrowed()) || seen_.range.contains(part) ? Residency::mirrored
                                                                 : Residency::device;
}

void Data::check_not_lost() const {
  if (!is_lost()) return;
  throw Error(ErrorCode::device_lost,
              "this array was lost with its device, and had no copy on the host");
}

std::shared_ptr<Buffer> Data::to_read(Memory& memory) {
  if (is_on(memory)) {
    touch();
  } else if (!in_host_memory(memory)) {
    move_to(memory);
  } else if (buffer_) {
    return memory.borrow(on_host(), size_);  // a visit: the device keeps its copy
  } else {
    buffer_ = memory.borrow(on_host(), size_);
    touch();
    memory.context().count_upload(size_);
  }
  return buffer_;
}

std::shared_ptr<Buffer> Data::to_write(Memory& memory) {
  auto buffer = begin_write(memory);
  end_write(true);
  return buffer;
}

std::shared_ptr<Buffer> Data::begin_write(Memory& memory) {
  if (!is_defined()) {
    if (!buffer_) buffer_ = memory.allocate(size_);
  } else if (!is_on(memory) || is_borrowed()) {
    move_to(memory);
  }
  return buffer_;
}

void Data::end_write(bool succeeded) noexcept {
  if (succeeded) {
    state_ = State::defined;
    host_.reset();
    host_is_lent_ = false;
    seen_ = {};
    touch();
  } else if (host_ || !is_defined()) {
    leave_device();
  }
}

const HostBytes& Data::on_host() {
  if (host_) return host_;
  check_not_lost();
  host_ = fetch({0, size_});
  seen_ = {};
  touch();
  return host_;
}

void Data::define(std::shared_ptr<std::byte> bytes) noexcept {
  state_ = State::defined;
  host_ = std::move(bytes);
  host_is_lent_ = false;
  leave_device();
}

std::span<std::byte> Data::to_write_on_host() {
  if (on_host().use_count() > 1 || host_is_lent_) define(copy_of(host_.get(), size_));
  leave_device();
  return {const_cast<std::byte*>(host_.get()), size_};  // allocated here, and seen by no other
}

void Data::download(std::uint64_t offset, std::span<std::byte> target,
                    std::shared_ptr<const void> owner) {
  const ByteRange part{offset, target.size()};
  const bool is_on_host = !buffer_ || (host_ && !is_borrowed()) || seen_.range.contains(part);
  peek(offset, target);
  if (is_on_host) return;
  buffer_->memory().context().count_download(part.size);
  if (in_host_memory(buffer_->memory())) {
    seen_ = {part, nullptr};
    return;
  }
  if (!host_has_room(mirror_margin * part.size)) return;
  const bool is_lent = owner != nullptr;
  HostBytes mirror =
      is_lent ? HostBytes(std::move(owner), target.data()) : copy_of(target.data(), part.size);
  if (part.size < size_) {
    seen_ = {part, std::move(mirror)};
    return;
  }
  host_ = std::move(mirror);
  host_is_lent_ = is_lent;
  seen_ = {};
  touch();
}

void Data::remember(std::span<const std::byte> bytes) {
  seen_ = {{0, size_}, copy_of(bytes.data(), size_)};
  buffer_->memory().context().count_download(size_);
}

void Data::download_once(std::span<std::byte> target) const {
  peek(0, target);
  if (!host_) buffer_->memory().context().count_download(target.size());
}

void Data::peek(std::uint64_t offset, std::span<std::byte> target) const {
  sdk::check_byte_range("download", offset, target.size(), size_);
  check_not_lost();
  if (seen_.copy && seen_.range.contains({offset, target.size()})) {
    std::memcpy(target.data(), seen_.copy.get() + (offset - seen_.range.offset), target.size());
  } else if (!host_ || (is_borrowed() && is_in_reach())) {  // a provider may copy on many threads
    buffer_->memory().context().read(buffer_->handle(), offset, target);
  } else {
    std::memcpy(target.data(), host_.get() + offset, target.size());
  }
}

void Data::evict() {
  if (shares_buffer()) return;
  on_host();
  buffer_->memory().context().count(&Statistics::spills);
  leave_device();
}

void Data::lose() noexcept {
  leave_device();
  if (!host_) state_ = State::lost;
}

HostBytes Data::fetch(ByteRange part) const {
  const auto copy = allocate_on_host(part.size);
  peek(part.offset, {copy.get(), part.size});
  buffer_->memory().context().count_download(part.size);
  return copy;
}

void Data::copy_to(Memory& memory, const std::byte* source) {
  buffer_ = memory.copy({source, size_});
  touch();
  memory.context().count_upload(size_);
}

void Data::move_to(Memory& memory) {
  if (!host_ && is_in_reach() && memory.context().can_copy_from_peers()) {
    const std::shared_ptr<Buffer> source = buffer_;
    auto target = memory.allocate(size_);
    if (memory.context().copy_from_peer(target->handle(), source->memory().context(),
                                        source->handle(), size_)) {
      buffer_ = std::move(target);
      return touch();
    }
  }
  copy_to(memory, on_host().get());
}

void Data::touch() noexcept { buffer_->memory().touch(*this, host_ != nullptr); }

void Data::leave_device() noexcept {
  buffer_.reset();
  seen_ = {};
  unlink();
}

}  // namespace arrayport::device
