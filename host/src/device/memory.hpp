// One device's memory: its limit, its pool, and what gives way when it is full.
#pragma once

#include <boost/intrusive/list.hpp>
#include <cstdint>
#include <memory>
#include <optional>

#include "device/context.hpp"
#include "device/pool.hpp"

namespace arrayport::device {

class Memory;

// Bytes in host memory that will not change.
using HostBytes = std::shared_ptr<const std::byte>;

class Buffer {
 public:
  Buffer(Memory& memory, Block block, HostBytes lender);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  Memory& memory() const { return memory_; }
  ap_buffer* handle() const { return block_.handle; }
  bool is_borrowed() const { return lender_ != nullptr; }

 private:
  Memory& memory_;
  Block block_;
  HostBytes lender_;
};

// Something that holds a buffer and can do without it.
class Tenant : public boost::intrusive::list_base_hook<
                   boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
 public:
  enum class Eviction : std::uint8_t { if_mirrored, spill };
  // Gives up the buffer and unlinks itself, unless the buffer is in use.
  virtual void evict(Eviction eviction) = 0;

 protected:
  ~Tenant() = default;
};

class Memory {
 public:
  Memory(Context& context, std::optional<std::uint64_t> limit);

  Context& context() const { return context_; }
  std::uint64_t available() const;

  // Throws `out_of_memory` if no buffer could ever be this large.
  void check_possible(std::uint64_t size) const;

  // These throw `out_of_memory` once nothing more can give way.
  std::shared_ptr<Buffer> allocate(std::uint64_t size);
  std::shared_ptr<Buffer> borrow(HostBytes bytes, std::uint64_t size);
  void reserve_workspace(std::uint64_t size);

  // Marks a tenant as the most recently used.
  void touch(Tenant& tenant);

  // Frees the pool and the workspace.
  void trim();

 private:
  friend class Buffer;

  Block allocate_block(std::uint64_t size);
  void make_room(std::uint64_t size);
  void evict_down_to(std::uint64_t bytes);
  void take(std::uint64_t size);
  void give(std::uint64_t size) noexcept;
  [[noreturn]] void fail(std::uint64_t size) const;

  Context& context_;
  std::uint64_t limit_;
  std::uint64_t in_use_ = 0;  // buffers and the workspace
  std::uint64_t high_water_ = 0;
  std::uint64_t workspace_ = 0;
  std::uint64_t buffer_count_ = 0;
  Pool pool_;
  boost::intrusive::list<Tenant, boost::intrusive::constant_time_size<false>> tenants_;
};

}  // namespace arrayport::device
