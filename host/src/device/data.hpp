#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "arrayport/representation.hpp"
#include "device/memory.hpp"

namespace arrayport::device {

// The bytes of one array, wherever they are: in a device's buffer, in host memory, or in both.
// A buffer that it hands out stays on its device for as long as the caller keeps it.
class Data final : public Tenant {
 public:
  // Undefined bytes, which take no memory until they are written.
  explicit Data(std::uint64_t size) : size_(size) {}

  // With an `owner`, a device that computes in host memory borrows the bytes.
  Data(Memory& memory, std::span<const std::byte> bytes, std::shared_ptr<const void> owner);

  std::uint64_t size() const { return size_; }
  bool is_borrowed() const { return buffer_ && buffer_->is_borrowed(); }
  bool is_on(const Memory& memory) const { return buffer_ && &buffer_->memory() == &memory; }
  Residency residency(const Memory& selected) const;

  std::shared_ptr<Buffer> to_read(Memory& memory);
  // What was written before is kept.
  std::shared_ptr<Buffer> to_write(Memory& memory);

  void download(std::uint64_t offset, std::span<std::byte> target);
  // A read for the host's own decisions, such as a flag. It is not counted as a download.
  void peek(std::uint64_t offset, std::span<std::byte> target) const;

  void evict(Eviction eviction) override;

 private:
  const HostBytes& on_host();
  void copy_to(Memory& memory, const std::byte* source);
  void count_upload(Memory& memory) const;

  std::uint64_t size_;
  std::shared_ptr<Buffer> buffer_;
  HostBytes host_;
};

}  // namespace arrayport::device
