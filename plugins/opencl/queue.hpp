#pragma once

#include <memory>
#include <string>
#include <vector>

#include "api.hpp"
#include "arrayport/kernels/backend.hpp"

namespace arrayport::opencl {

// A context on one device, and its in-order queue.
class Queue : public kernels::Backend {
 public:
  explicit Queue(cl_device_id device);
  ~Queue() override;

  std::unique_ptr<kernels::Kernel> compile(const std::string& source) override;
  std::unique_ptr<kernels::Kernel> load(const std::string& binary) override;
  void launch(kernels::Kernel& kernel, const sdk::LaunchShape& shape,
              std::span<kernels::Buffer* const> buffers,
              std::span<const std::byte> parameters) override;

  std::unique_ptr<kernels::Buffer> alloc(std::uint64_t size) override;
  void clear(kernels::Buffer& buffer) override;
  void write(kernels::Buffer& buffer, std::uint64_t offset, const void* source,
             std::uint64_t size) override;
  void read(kernels::Buffer& buffer, std::uint64_t offset, void* target, std::uint64_t size);
  void sync();

 protected:
  cl_device_id device() const { return device_; }

 private:
  std::unique_ptr<kernels::Kernel> build(cl_program program);
  void count_command();

  cl_device_id device_;
  std::uint64_t largest_buffer_;
  bool is_host_memory_;
  Owned<cl_context, clReleaseContext> context_;
  Owned<cl_command_queue, clReleaseCommandQueue> queue_;
  std::vector<std::vector<std::byte>> small_writes_;  // copies that the queue has yet to read
  unsigned commands_ = 0;                             // since it was last known to be empty
};

}  // namespace arrayport::opencl
