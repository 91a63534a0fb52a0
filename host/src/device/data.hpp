#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "arrayport/representation.hpp"
#include "device/memory.hpp"

namespace arrayport::device {

struct ByteRange {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;

  bool contains(ByteRange part) const {
    return offset <= part.offset && part.offset + part.size <= offset + size;
  }
};

// The bytes of one array, wherever they are: in a device's buffer, in host memory, or in both.
// A buffer that it hands out stays on its device for as long as the caller keeps it.
class Data final : public Tenant {
 public:
  // Undefined bytes, which take no memory until they are written.
  explicit Data(std::uint64_t size) : size_(size) {}

  // Bytes that go to a device when they are first read there.
  Data(HostBytes bytes, std::uint64_t size);

  // With an `owner`, a device that computes in host memory borrows the bytes. Those that are too
  // many for the device stay on the host.
  Data(Memory& memory, std::span<const std::byte> bytes, std::shared_ptr<const void> owner);

  // Bytes that are in a buffer already.
  Data(std::shared_ptr<Buffer> buffer, std::uint64_t size);

  std::uint64_t size() const { return size_; }
  bool is_defined() const { return state_ != State::undefined; }
  bool is_borrowed() const { return buffer_ && buffer_->is_borrowed(); }
  bool is_on(const Memory& memory) const { return buffer_ && &buffer_->memory() == &memory; }
  // Whether something else keeps its buffer too.
  bool shares_buffer() const { return buffer_.use_count() > 1; }
  bool has_buffer_of(const Data& other) const { return buffer_ && buffer_ == other.buffer_; }
  Residency residency(const Memory& selected, ByteRange part) const;

  // Whether the only copy was on a device that has been lost and reset.
  bool is_lost() const { return state_ == State::lost; }
  void check_not_lost() const;

  std::shared_ptr<Buffer> to_read(Memory& memory);
  // What was written before is kept.
  std::shared_ptr<Buffer> to_write(Memory& memory);

  // `to_write` in two steps, so that a write that fails costs no host copy.
  std::shared_ptr<Buffer> begin_write(Memory& memory);
  void end_write(bool succeeded) noexcept;

  const HostBytes& on_host();
  // These two leave the bytes on the host, and nowhere else.
  void define(std::shared_ptr<std::byte> bytes) noexcept;
  std::span<std::byte> to_write_on_host();

  // Remembers what it read, so that reading it again is no download. With an `owner`, it does so
  // by sharing the target.
  void download(std::uint64_t offset, std::span<std::byte> target,
                std::shared_ptr<const void> owner = nullptr);
  // Takes all its bytes as downloaded, from a read that was made for something else.
  void remember(std::span<const std::byte> bytes);
  // For bytes that will not be asked for again.
  void download_once(std::span<std::byte> target) const;
  // A read for the host's own decisions, such as a flag. It is not counted as a download.
  void peek(std::uint64_t offset, std::span<std::byte> target) const;

  void evict() override;
  void lose() noexcept override;

 private:
  enum class State : std::uint8_t { undefined, defined, lost };

  // The part last downloaded. Where the device's memory is the host's, that needs no copy.
  struct Seen {
    ByteRange range;
    HostBytes copy;
  };

  bool is_in_reach() const { return buffer_ && !buffer_->memory().context().is_lost(); }
  HostBytes fetch(ByteRange part) const;
  void copy_to(Memory& memory, const std::byte* source);
  void move_to(Memory& memory);
  void touch() noexcept;
  void leave_device() noexcept;

  std::uint64_t size_;
  State state_ = State::undefined;
  bool host_is_lent_ = false;
  std::shared_ptr<Buffer> buffer_;
  HostBytes host_;
  Seen seen_;
};

}  // namespace arrayport::device
