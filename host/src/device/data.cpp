#include "device/data.hpp"

#include <cstring>
#include <utility>

#include "arrayport/sdk/checked_size.hpp"

namespace arrayport::device {
namespace {

// A download up to this size leaves a host copy, so that the next one is free. A larger copy would
// cost more in time and memory than it is likely to save.
constexpr std::uint64_t largest_mirror = std::uint64_t{32} << 20;

void count_download(const Buffer& buffer, std::uint64_t bytes) {
  Statistics& statistics = buffer.memory().context().ledger().statistics;
  ++statistics.downloads;
  statistics.bytes_downloaded += bytes;
}

bool in_host_memory(const Memory& memory) { return memory.context().computes_in_host_memory(); }

}  // namespace

Data::Data(Memory& memory, std::span<const std::byte> bytes, std::shared_ptr<const void> owner)
    : size_(bytes.size()) {
  if (size_ == 0) return;
  if (owner && in_host_memory(memory)) {
    host_ = HostBytes(std::move(owner), bytes.data());
    to_read(memory);
  } else {
    copy_to(memory, bytes.data());
  }
}

Residency Data::residency(const Memory& selected) const {
  if (size_ == 0) return Residency::device;
  if (!buffer_ || (!is_on(selected) && in_host_memory(buffer_->memory()))) return Residency::host;
  return host_ && !is_borrowed() ? Residency::mirrored : Residency::device;
}

std::shared_ptr<Buffer> Data::to_read(Memory& memory) {
  if (is_on(memory)) {
    memory.touch(*this);
  } else if (!in_host_memory(memory)) {
    copy_to(memory, on_host().get());
  } else if (buffer_) {
    return memory.borrow(on_host(), size_);  // a visit: the device keeps its copy
  } else {
    buffer_ = memory.borrow(host_, size_);
    memory.touch(*this);
    count_upload(memory);
  }
  return buffer_;
}

std::shared_ptr<Buffer> Data::to_write(Memory& memory) {
  if (!buffer_ && !host_) {
    buffer_ = memory.allocate(size_);
  } else if (!is_on(memory) || is_borrowed()) {
    copy_to(memory, on_host().get());
  }
  host_.reset();
  memory.touch(*this);
  return buffer_;
}

void Data::download(std::uint64_t offset, std::span<std::byte> target) {
  if (buffer_ && in_host_memory(buffer_->memory())) {
    count_download(*buffer_, target.size());
  } else if (!host_) {
    if (target.size() == size_ && size_ <= largest_mirror) {
      on_host();
    } else {
      count_download(*buffer_, target.size());
    }
  }
  peek(offset, target);
}

void Data::peek(std::uint64_t offset, std::span<std::byte> target) const {
  sdk::check_byte_range("download", offset, target.size(), size_);
  if (buffer_ && (!host_ || is_borrowed())) {
    buffer_->memory().context().read(buffer_->handle(), offset, target);
  } else {
    std::memcpy(target.data(), host_.get() + offset, target.size());
  }
}

void Data::evict(Eviction eviction) {
  if (buffer_.use_count() > 1 || (!host_ && eviction == Eviction::if_mirrored)) return;
  on_host();
  ++buffer_->memory().context().ledger().statistics.spills;
  buffer_.reset();
  unlink();
}

const HostBytes& Data::on_host() {
  if (!host_) {
    const std::shared_ptr<std::byte> copy(static_cast<std::byte*>(::operator new(size_)),
                                          [](std::byte* bytes) { ::operator delete(bytes); });
    peek(0, {copy.get(), size_});
    count_download(*buffer_, size_);
    host_ = copy;
  }
  return host_;
}

void Data::copy_to(Memory& memory, const std::byte* source) {
  auto fresh = memory.allocate(size_);
  memory.context().write(fresh->handle(), 0, {source, size_});
  buffer_ = std::move(fresh);
  memory.touch(*this);
  count_upload(memory);
}

void Data::count_upload(Memory& memory) const {
  Statistics& statistics = memory.context().ledger().statistics;
  ++statistics.uploads;
  statistics.bytes_uploaded += size_;
}

}  // namespace arrayport::device
