#include "stream.hpp"

#include <utility>
#include <vector>

namespace arrayport::cuda {
namespace {

// With the default of 0, the pool would go back to the system at every sync.
constexpr cuuint64_t pool_bytes_kept = cuuint64_t{1} << 30U;
constexpr std::uint64_t max_parameter_bytes = 4096;  // on every driver and GPU

}  // namespace

struct Stream::Allocation final : kernels::Buffer {
  Allocation(Stream& stream, std::uint64_t bytes, CUmemoryPool from)
      : kernels::Buffer(bytes), owner(stream), pool(from) {
    const Context::Current current(owner.context_);
    if (pool != nullptr) {
      AP_CUDA(cuMemAllocFromPoolAsync, &address, bytes, pool, owner.stream_);
    } else {
      AP_CUDA(cuMemAlloc, &address, bytes);
    }
  }

  ~Allocation() override {
    const Context::Current current(owner.context_);
    if (pool != nullptr) {
      driver().cuMemFreeAsync(address, owner.stream_);
    } else {
      driver().cuStreamSynchronize(owner.stream_);
      driver().cuMemFree(address);
    }
  }

  static CUdeviceptr& of(kernels::Buffer& buffer) {
    return static_cast<Allocation&>(buffer).address;
  }

  Stream& owner;
  CUmemoryPool pool;
  CUdeviceptr address = 0;
};

struct Stream::Module final : kernels::Kernel {
  Module(Stream& stream, std::string bytes) : owner(stream), image(std::move(bytes)) {}

  ~Module() override {
    if (handle == nullptr) return;
    const Context::Current current(owner.context_);
    driver().cuStreamSynchronize(owner.stream_);
    driver().cuModuleUnload(handle);
  }

  std::string binary() const override { return image; }

  Stream& owner;
  std::string image;
  CUmodule handle = nullptr;
  CUfunction function = nullptr;
};

Stream::Stream(CUdevice device)
    : compiler_(Compiler::for_capability(compute_capability(device))), context_(device) {
  try {
    open();
  } catch (const Error&) {
    close();
    throw;
  }
}

Stream::~Stream() { close(); }

void Stream::open() {
  const Context::Current current(context_);
  AP_CUDA(cuDeviceTotalMem, &total_bytes_, context_.device());
  AP_CUDA(cuStreamCreate, &stream_, CU_STREAM_NON_BLOCKING);
  if (attribute(context_.device(), CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED) == 0) return;
  CUmemPoolProps properties{};
  properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  properties.location.id = context_.device();
  AP_CUDA(cuMemPoolCreate, &pool_, &properties);
  cuuint64_t threshold = pool_bytes_kept;
  AP_CUDA(cuMemPoolSetAttribute, pool_, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold);
}

void Stream::close() noexcept {
  if (stream_ == nullptr) return;
  const Context::Current current(context_);
  driver().cuStreamSynchronize(stream_);
  staging_.release();
  if (pool_ != nullptr) driver().cuMemPoolDestroy(pool_);
  driver().cuStreamDestroy(stream_);
}

kernels::Target Stream::target() const {
  const auto limit = [&](CUdevice_attribute which) {
    return static_cast<std::uint32_t>(attribute(context_.device(), which));
  };
  return {.dialect = kernels::Dialect::cuda,
          .shape = kernels::Shape::gpu,
          .has_f64 = true,
          .max_group_size = limit(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
          .local_memory_bytes = limit(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
          .max_parameter_bytes = max_parameter_bytes,
          .identity = compiler_.identity() + ", driver " + std::to_string(driver_version())};
}

std::unique_ptr<kernels::Kernel> Stream::compile(const std::string& source) {
  return load(compiler_.compile(source));
}

std::unique_ptr<kernels::Kernel> Stream::load(const std::string& binary) {
  const Context::Current current(context_);
  auto module = std::make_unique<Module>(*this, binary);
  AP_CUDA(cuModuleLoadData, &module->handle, module->image.c_str());
  AP_CUDA(cuModuleGetFunction, &module->function, module->handle, kernels::entry_name);
  return module;
}

void Stream::launch(kernels::Kernel& kernel, const sdk::LaunchShape& shape,
                    std::span<kernels::Buffer* const> buffers,
                    std::span<const std::byte> parameters) {
  std::vector<void*> arguments;
  arguments.reserve(buffers.size() + 1);
  for (kernels::Buffer* buffer : buffers) arguments.push_back(&Allocation::of(*buffer));
  if (!parameters.empty()) arguments.push_back(const_cast<std::byte*>(parameters.data()));
  const auto threads = sdk::checked_narrow<int>("block size", shape.local()[0]);
  const auto blocks = sdk::checked_narrow<int>("grid size", shape.global()[0] / shape.local()[0]);
  const Context::Current current(context_);
  AP_CUDA(cuLaunchKernel, static_cast<Module&>(kernel).function, blocks, 1, 1, threads, 1, 1, 0,
          stream_, arguments.data(), nullptr);
}

std::unique_ptr<kernels::Buffer> Stream::alloc(std::uint64_t size) {
  // The driver does not promise which error an absurd size gets.
  if (size > total_bytes_)
    throw Error(ErrorCode::out_of_memory, "asked for ", size, " bytes of ", total_bytes_);
  return std::make_unique<Allocation>(*this, size, pool_);
}

CUdeviceptr Stream::device_pointer(kernels::Buffer& buffer) { return Allocation::of(buffer); }

void Stream::clear(kernels::Buffer& buffer) { fill(buffer, 0, buffer.size(), 0); }

void Stream::fill(kernels::Buffer& buffer, std::uint64_t offset, std::uint64_t size,
                  unsigned char byte) {
  const Context::Current current(context_);
  AP_CUDA(cuMemsetD8Async, Allocation::of(buffer) + offset, byte, size, stream_);
}

void Stream::write(kernels::Buffer& buffer, std::uint64_t offset, const void* source,
                   std::uint64_t size) {
  sdk::check_byte_range("write", offset, size, buffer.size());
  const Context::Current current(context_);
  staging_.write(stream_, Allocation::of(buffer) + offset, static_cast<const std::byte*>(source),
                 size);
}

void Stream::read(kernels::Buffer& buffer, std::uint64_t offset, void* target, std::uint64_t size) {
  sdk::check_byte_range("read", offset, size, buffer.size());
  const Context::Current current(context_);
  staging_.read(stream_, static_cast<std::byte*>(target), Allocation::of(buffer) + offset, size);
}

void Stream::copy_from(kernels::Buffer& target, Stream& peer, kernels::Buffer& source,
                       std::uint64_t size) {
  sdk::check_byte_range("copy_from_peer", 0, size, std::min(target.size(), source.size()));
  peer.admit(context_);
  wait_for(peer);
  {
    const Context::Current current(context_);
    AP_CUDA(cuMemcpyPeerAsync, Allocation::of(target), context_.handle(), Allocation::of(source),
            peer.context_.handle(), size, stream_);
  }
  peer.wait_for(*this);  // before it overwrites or frees the source
}

// Without this, the driver would quietly copy through the host.
void Stream::admit(const Context& reader) {
  if (reader.device() == context_.device() || readers_.contains(reader.device())) return;
  int can_reach = 0;
  AP_CUDA(cuDeviceCanAccessPeer, &can_reach, reader.device(), context_.device());
  CUresult result = CUDA_ERROR_PEER_ACCESS_UNSUPPORTED;
  const Context::Current current(reader);
  if (can_reach != 0 && pool_ != nullptr) {  // a pool has its own rules of access
    CUmemAccessDesc access{};
    access.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    access.location.id = reader.device();
    access.flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
    result = driver().cuMemPoolSetAccess(pool_, &access, 1);
  } else if (can_reach != 0) {
    result = driver().cuCtxEnablePeerAccess(context_.handle(), 0);
  }
  if (result != CUDA_SUCCESS && result != CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED) {
    throw Error(ErrorCode::unsupported, "GPU ", reader.device(), " cannot reach the memory of GPU ",
                context_.device(), " (error ", result, ')');
  }
  readers_.insert(reader.device());
}

Stream::Event Stream::mark(unsigned flags) const {
  CUevent handle = nullptr;
  AP_CUDA(cuEventCreate, &handle, flags);
  Event event(handle, driver().cuEventDestroy);
  AP_CUDA(cuEventRecord, handle, stream_);
  return event;
}

double Stream::nanoseconds_of(const std::function<void()>& enqueue) {
  const Context::Current current(context_);
  const Event start = mark(CU_EVENT_DEFAULT);
  enqueue();
  const Event end = mark(CU_EVENT_DEFAULT);
  sync();
  float milliseconds = 0;
  AP_CUDA(cuEventElapsedTime, &milliseconds, start.get(), end.get());
  return 1e6 * milliseconds;
}

// An event may be destroyed while a stream has yet to wait for it.
void Stream::wait_for(const Stream& other) {
  const Context::Current theirs(other.context_);
  const Event event = other.mark(CU_EVENT_DISABLE_TIMING);
  const Context::Current ours(context_);
  AP_CUDA(cuStreamWaitEvent, stream_, event.get(), 0);
}

// MPI shares memory between ranks with cuIpcGetMemHandle, which refuses a pool's.
void Stream::lend_memory(kernels::Buffer& buffer, const std::function<void(void*)>& use) {
  const Context::Current current(context_);
  const Allocation copy(*this, buffer.size(), nullptr);
  AP_CUDA(cuMemcpyDtoDAsync, copy.address, Allocation::of(buffer), buffer.size(), stream_);
  sync();
  use(reinterpret_cast<void*>(copy.address));
  AP_CUDA(cuMemcpyDtoDAsync, Allocation::of(buffer), copy.address, buffer.size(), stream_);
}

void Stream::sync() {
  const Context::Current current(context_);
  AP_CUDA(cuStreamSynchronize, stream_);
}

std::uint64_t Stream::available_bytes() {
  const Context::Current current(context_);
  std::size_t free = 0;
  std::size_t total = 0;
  AP_CUDA(cuMemGetInfo, &free, &total);
  return free;
}

void Stream::trim_pool() {
  sync();  // a queued free has not happened yet
  const Context::Current current(context_);
  if (pool_ != nullptr) AP_CUDA(cuMemPoolTrimTo, pool_, 0);
}

}  // namespace arrayport::cuda
