// Moves bytes between the ranks of a job, which count from 0. The one implementation is a module of
// its own, so that nothing else depends on MPI.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "arrayport/element_type.hpp"

namespace arrayport::binding {

// A call that waits for a rank which has ended throws, and so does one that is interrupted. After
// that the job cannot go on.
class Transport {
 public:
  struct Outgoing {
    std::optional<int> rank;
    const void* bytes;
    std::uint64_t size;
  };
  struct Incoming {
    std::optional<int> rank;
    void* bytes;
    std::uint64_t size;
  };

  virtual int rank() const = 0;
  virtual int size() const = 0;
  virtual bool takes_cuda_memory() const = 0;

  // Fills `all` with `size` bytes from each rank. No rank returns until all have called.
  virtual void meet(const void* own, int size, void* all) = 0;
  // These two follow a `Collective`. `type` is real and floating, and without a root all get the
  // sum.
  virtual void broadcast(int root, void* bytes, std::uint64_t size) = 0;
  virtual void sum(std::optional<int> root, ElementType type, const void* terms, void* totals,
                   std::uint64_t count) = 0;

  // Without a tag, it cannot be mistaken for any that has one.
  virtual void exchange(const Outgoing& out, const Incoming& in, std::optional<int> tag) = 0;

 protected:
  ~Transport() = default;  // it lasts until the process exits
};

inline constexpr int highest_tag = 32767;

inline constexpr const char* join_job_symbol = "arrayport_join_job";
using JoinJob = Transport*(bool (*interrupted)());

}  // namespace arrayport::binding
