#include "queue.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "arrayport/sdk/rounding.hpp"
#include "devices.hpp"

namespace arrayport::opencl {
namespace {

// A write up to this size is copied, so that it need not wait for the queue.
constexpr std::uint64_t largest_small_write = 16 << 10;
constexpr unsigned max_queued_commands = 1024;
constexpr std::uint64_t huge_page = 2 << 20;

struct Buffer final : kernels::Buffer {
  Buffer(std::uint64_t bytes, cl_mem given) : kernels::Buffer(bytes), memory(given) {}
  Owned<cl_mem, clReleaseMemObject> memory;
};

struct Kernel final : kernels::Kernel {
  std::string binary() const override {
    std::size_t size = 0;
    check("clGetProgramInfo",
          clGetProgramInfo(program.get(), CL_PROGRAM_BINARY_SIZES, sizeof size, &size, nullptr));
    std::string bytes(size, '\0');
    char* target = bytes.data();
    check("clGetProgramInfo",
          clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, sizeof target, &target, nullptr));
    return bytes;
  }

  Owned<cl_program, clReleaseProgram> program;
  Owned<cl_kernel, clReleaseKernel> entry;
  std::uint64_t declared_local_bytes = 0;
};

// A driver may allocate a buffer only when a command first uses it. Some then give
// CL_OUT_OF_RESOURCES, as they do after a fault; but after a fault the queue no longer works.
void check_blocking_copy(std::string_view call, cl_int status, cl_command_queue queue) {
  const bool lacks_memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                            (status == CL_OUT_OF_RESOURCES && clFinish(queue) == CL_SUCCESS);
  (lacks_memory ? check : check_waiting)(call, status);
}

using Event = Owned<cl_event, clReleaseEvent>;

Event mark(cl_command_queue queue) {
  cl_event event = nullptr;
  check("clEnqueueMarkerWithWaitList", clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event));
  return Event(event);
}

cl_ulong time_of(const Event& event) {
  cl_ulong time = 0;
  check("clGetEventProfilingInfo", clGetEventProfilingInfo(event.get(), CL_PROFILING_COMMAND_END,
                                                           sizeof time, &time, nullptr));
  return time;
}

std::string build_log(cl_program program, cl_device_id device) {
  std::size_t size = 0;
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &size);
  std::string log(size, '\0');
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log.data(), nullptr);
  return log;
}

template <class T>
T kernel_property(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info which) {
  T value{};
  check("clGetKernelWorkGroupInfo",
        clGetKernelWorkGroupInfo(kernel, device, which, sizeof value, &value, nullptr));
  return value;
}

// Drivers split their options at spaces, and do not agree on a way to quote one.
std::string include_option(const std::string& folder) {
  return folder.empty() || folder.find(' ') != std::string::npos ? "" : " -I " + folder;
}

cl_int set_argument(cl_kernel kernel, cl_uint position, const kernels::Argument& argument) {
  if (const auto* value = std::get_if<std::span<const std::byte>>(&argument)) {
    return clSetKernelArg(kernel, position, value->size(), value->data());
  }
  if (const auto* local = std::get_if<kernels::LocalMemory>(&argument)) {
    return clSetKernelArg(kernel, position, local->bytes, nullptr);
  }
  kernels::Buffer* buffer = std::get<kernels::Buffer*>(argument);
  cl_mem memory = buffer != nullptr ? memory_of(*buffer) : nullptr;
  return clSetKernelArg(kernel, position, sizeof(cl_mem), &memory);
}

// PoCL would abort. Only some drivers count the arguments in a kernel's CL_KERNEL_LOCAL_MEM_SIZE,
// so they are added to what it was before it had any.
void check_local_memory(const Kernel& kernel, std::span<const kernels::Argument> arguments,
                        cl_device_id device) {
  constexpr std::uint64_t alignment = 128;  // of OpenCL's largest type
  std::uint64_t given = 0;
  for (const kernels::Argument& argument : arguments) {
    if (const auto* local = std::get_if<kernels::LocalMemory>(&argument))
      given += sdk::round_up(std::uint64_t{local->bytes}, alignment);
  }
  if (given == 0) return;
  const std::uint64_t needed = kernel.declared_local_bytes + given;
  const auto most = property<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE);
  if (needed > most) {
    throw Error(ErrorCode::invalid, "a group asks for ", needed,
                " bytes of local memory, and may have ", most);
  }
}

cl_context context_on(cl_device_id device) {
  const auto platform = property<cl_context_properties>(device, CL_DEVICE_PLATFORM);
  const std::array<cl_context_properties, 3> properties{CL_CONTEXT_PLATFORM, platform, 0};
  return create("clCreateContext", clCreateContext, properties.data(), 1U, &device, nullptr,
                nullptr);
}

// A driver's own host memory comes in small pages, which cost more to fill and to stride through.
std::unique_ptr<Buffer> in_huge_pages(cl_context context, std::uint64_t size) {
  const std::uint64_t length = sdk::round_up(size, huge_page);
  std::unique_ptr<void, decltype(&std::free)> pages(std::aligned_alloc(huge_page, length),
                                                    std::free);
  if (!pages) throw Error(ErrorCode::out_of_memory, "cannot allocate ", size, " bytes");
  madvise(pages.get(), length, MADV_HUGEPAGE);
  auto buffer = std::make_unique<Buffer>(size, create("clCreateBuffer", clCreateBuffer, context,
                                                      CL_MEM_USE_HOST_PTR, size, pages.get()));
  check("clSetMemObjectDestructorCallback",
        clSetMemObjectDestructorCallback(
            buffer->memory.get(), [](cl_mem, void* memory) { std::free(memory); }, pages.get()));
  static_cast<void>(pages.release());
  return buffer;
}

}  // namespace

cl_mem memory_of(kernels::Buffer& buffer) { return static_cast<Buffer&>(buffer).memory.get(); }

Queue::Queue(cl_device_id device)
    : device_(device),
      largest_buffer_(info_of(device).largest_buffer_bytes),
      is_host_memory_(info_of(device).kind == AP_DEVICE_CPU),
      context_(context_on(device)),
      queue_(create("clCreateCommandQueue", clCreateCommandQueue, context_.get(), device, 0U)) {}

Queue::~Queue() { clFinish(queue_.get()); }

std::unique_ptr<kernels::Kernel> Queue::compile(const std::string& source) {
  const char* text = source.c_str();
  return build(create("clCreateProgramWithSource", clCreateProgramWithSource, context_.get(), 1U,
                      &text, nullptr));
}

std::unique_ptr<kernels::Kernel> Queue::load(const std::string& binary) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t size = binary.size();
  return build(create("clCreateProgramWithBinary", clCreateProgramWithBinary, context_.get(), 1U,
                      &device_, &size, &bytes, nullptr));
}

std::unique_ptr<kernels::Kernel> Queue::compile_kernel(const ap_kernel_source& source,
                                                       std::uint64_t& max_group_size) {
  if (std::string_view(source.language) != "OpenCL") {
    throw Error(ErrorCode::unsupported, "it runs kernels in OpenCL C, not in ", source.language);
  }
  // The log then names the user's file, and not the driver's copy of it.
  const std::filesystem::path path = source.path;
  std::ostringstream lines;
  lines << "#line 1 " << path.filename() << '\n' << source.text;
  const std::string whole = std::move(lines).str();
  const char* text = whole.c_str();
  auto kernel = build(create("clCreateProgramWithSource", clCreateProgramWithSource, context_.get(),
                             1U, &text, nullptr),
                      source.entry, include_option(path.parent_path()));
  max_group_size = kernel_property<std::size_t>(static_cast<Kernel&>(*kernel).entry.get(), device_,
                                                CL_KERNEL_WORK_GROUP_SIZE);
  return kernel;
}

std::unique_ptr<kernels::Kernel> Queue::build(cl_program program, const char* entry,
                                              const std::string& options) {
  auto kernel = std::make_unique<Kernel>();
  kernel->program.reset(program);
  const cl_int status = clBuildProgram(
      program, 1, &device_, (build_options_for(device_) + options).c_str(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    throw Error(ErrorCode::failed, "a kernel did not build: ", build_log(program, device_));
  }
  check("clBuildProgram", status);
  kernel->entry.reset(create("clCreateKernel", clCreateKernel, program, entry));
  kernel->declared_local_bytes =
      kernel_property<cl_ulong>(kernel->entry.get(), device_, CL_KERNEL_LOCAL_MEM_SIZE);
  return kernel;
}

void Queue::launch(kernels::Kernel& kernel, const sdk::LaunchShape& shape,
                   std::span<const kernels::Argument> arguments) {
  cl_kernel entry = static_cast<Kernel&>(kernel).entry.get();
  for (cl_uint position = 0; const kernels::Argument& argument : arguments) {
    check("clSetKernelArg", set_argument(entry, position++, argument));
  }
  check_local_memory(static_cast<Kernel&>(kernel), arguments, device_);
  const auto sizes = [](const sdk::LaunchShape::Sizes& given) {
    return std::array<std::size_t, 3>{given[0], given[1], given[2]};
  };
  check("clEnqueueNDRangeKernel",
        clEnqueueNDRangeKernel(queue_.get(), entry, shape.rank(), sizes(shape.offset()).data(),
                               sizes(shape.global()).data(),
                               shape.has_local() ? sizes(shape.local()).data() : nullptr, 0,
                               nullptr, nullptr));
  submit();
}

void Queue::submit() {
  check("clFlush", clFlush(queue_.get()));
  count_command();
}

std::unique_ptr<kernels::Buffer> Queue::alloc(std::uint64_t size) {
  if (size > largest_buffer_) {
    throw Error(ErrorCode::out_of_memory, "asked for ", size, " bytes, and the largest buffer is ",
                largest_buffer_);
  }
  if (is_host_memory_ && size >= 2 * huge_page) return in_huge_pages(context_.get(), size);
  return std::make_unique<Buffer>(size, create("clCreateBuffer", clCreateBuffer, context_.get(),
                                               CL_MEM_READ_WRITE, size, nullptr));
}

void Queue::clear(kernels::Buffer& buffer) {
  constexpr cl_uchar zero = 0;
  check("clEnqueueFillBuffer", clEnqueueFillBuffer(queue_.get(), memory_of(buffer), &zero, 1, 0,
                                                   buffer.size(), 0, nullptr, nullptr));
}

void Queue::write(kernels::Buffer& buffer, std::uint64_t offset, const void* source,
                  std::uint64_t size) {
  sdk::check_byte_range("write", offset, size, buffer.size());
  const bool is_small = size <= largest_small_write;
  if (is_small) {
    const auto* bytes = static_cast<const std::byte*>(source);
    source = small_writes_.emplace_back(bytes, bytes + size).data();
  }
  const cl_int status =
      clEnqueueWriteBuffer(queue_.get(), memory_of(buffer), is_small ? CL_FALSE : CL_TRUE, offset,
                           size, source, 0, nullptr, nullptr);
  if (is_small) check("clEnqueueWriteBuffer", status);
  check_blocking_copy("clEnqueueWriteBuffer", status, queue_.get());
  count_command();
}

void Queue::read(kernels::Buffer& buffer, std::uint64_t offset, void* target, std::uint64_t size) {
  sdk::check_byte_range("read", offset, size, buffer.size());
  const cl_int status = clEnqueueReadBuffer(queue_.get(), memory_of(buffer), CL_TRUE, offset, size,
                                            target, 0, nullptr, nullptr);
  check_blocking_copy("clEnqueueReadBuffer", status, queue_.get());
  small_writes_.clear();
  commands_ = 0;
}

void Queue::sync() {
  check_waiting("clFinish", clFinish(queue_.get()));
  small_writes_.clear();
  commands_ = 0;
}

double Queue::nanoseconds_of(const std::function<void()>& enqueue) {
  if (!timing_queue_) {
    timing_queue_.reset(create("clCreateCommandQueue", clCreateCommandQueue, context_.get(),
                               device_, cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE}));
  }
  sync();
  queue_.swap(timing_queue_);
  const auto swap_back = [](Queue* self) {
    clFinish(self->queue_.get());
    self->queue_.swap(self->timing_queue_);
  };
  const std::unique_ptr<Queue, decltype(swap_back)> while_timing(this, swap_back);
  const Event start = mark(queue_.get());
  enqueue();
  const Event end = mark(queue_.get());
  sync();
  return static_cast<double>(time_of(end) - time_of(start));
}

// Nothing else stops a driver from queueing until memory runs out.
void Queue::count_command() {
  if (++commands_ >= max_queued_commands) sync();
}

}  // namespace arrayport::opencl
