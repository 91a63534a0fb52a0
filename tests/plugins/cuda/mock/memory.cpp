// Device memory is mapped with no access except while a stream runs, and ends at a guard page.
#include <sys/mman.h>

#include <cstdlib>
#include <cstring>

#include "control.hpp"
#include "state.hpp"

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
struct CUmemPoolHandle_st {
  std::set<CUcontext> readers;
};

namespace cuda_mock {
namespace {

constexpr std::size_t page = 4096;
constexpr std::size_t alignment = 256;

struct Allocation {
  CUcontext context;
  std::size_t size;
  std::byte* pages;
  std::size_t length;  // without the guard page
  CUmemoryPool pool;
  bool is_freed = false;
};

struct Memory {
  std::map<CUdeviceptr, Allocation> allocations;
  std::map<const void*, std::size_t> pinned;
  std::size_t used = 0;
  std::size_t left_by_others = SIZE_MAX;
};

Memory& memory() {
  static Memory& instance = *new Memory;
  return instance;
}

std::size_t round_up(std::size_t size, std::size_t unit) { return (size + unit - 1) / unit * unit; }
void* on_host(CUdeviceptr address) { return reinterpret_cast<void*>(address); }

CUresult allocate(CUdeviceptr* address, std::size_t size, CUmemoryPool pool = nullptr) {
  if (size == 0) return CUDA_ERROR_INVALID_VALUE;
  if (size > free_bytes()) return CUDA_ERROR_OUT_OF_MEMORY;
  const std::size_t length = round_up(size, page);
  auto* pages = static_cast<std::byte*>(
      mmap(nullptr, length + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  std::memset(pages, 0xEB, length);  // nothing may count on zeros
  mprotect(pages, length + page, PROT_NONE);
  *address = reinterpret_cast<CUdeviceptr>(pages + length - round_up(size, alignment));
  memory().allocations.emplace(*address, Allocation{current_context(), size, pages, length, pool});
  memory().used += size;
  count_object(1);
  return CUDA_SUCCESS;
}

void unmap(CUdeviceptr address) {
  const Allocation allocation = memory().allocations.extract(address).mapped();
  munmap(allocation.pages, allocation.length + page);
  memory().used -= allocation.size;
  count_object(-1);
}

Allocation& to_free(CUdeviceptr address) {
  if (!is_allocated(address, 1) || !memory().allocations.contains(address))
    misuse("a bad pointer was freed");
  return memory().allocations.at(address);
}

// From pageable memory, these calls would wait for the device.
void require_pinned(const void* host, std::size_t size) {
  const auto found = memory().pinned.find(host);
  if (found == memory().pinned.end() || size > found->second) misuse("a copy uses pageable memory");
}

}  // namespace

std::size_t free_bytes() { return std::min(memory_bytes - memory().used, memory().left_by_others); }

void expose_memory(bool on) {
  for (const auto& [address, allocation] : memory().allocations) {
    mprotect(allocation.pages, allocation.length, on ? PROT_READ | PROT_WRITE : PROT_NONE);
  }
}

bool is_allocated(CUdeviceptr address, std::size_t size, CUcontext context) {
  auto found = memory().allocations.upper_bound(address);
  if (found == memory().allocations.begin()) return false;
  const auto& [start, allocation] = *--found;
  return !allocation.is_freed && allocation.context == context &&
         address - start + size <= allocation.size;
}

}  // namespace cuda_mock

using namespace cuda_mock;

void cuda_mock_leave_free(std::size_t bytes) { memory().left_by_others = bytes; }

CUresult cuIpcGetMemHandle(CUipcMemHandle* /*handle*/, CUdeviceptr address) {
  MOCK_CALL(context, {
    return memory().allocations.at(address).pool == nullptr ? CUDA_SUCCESS
                                                            : CUDA_ERROR_INVALID_VALUE;
  });
}

CUresult cuMemGetInfo(std::size_t* free, std::size_t* total) {
  MOCK_CALL(context, {
    *total = memory_bytes;
    *free = free_bytes();
    return CUDA_SUCCESS;
  });
}

CUresult cuMemAlloc(CUdeviceptr* address, std::size_t size) {
  MOCK_CALL(context, { return allocate(address, size); });
}

// It is not promised to wait, so queued work that uses the memory will crash.
CUresult cuMemFree(CUdeviceptr address) {
  MOCK_CALL(context, {
    to_free(address);
    unmap(address);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps* properties) {
  MOCK_CALL(context, {
    if (setting("CUDA_DOUBLE_NO_POOLS", 0) != 0) return CUDA_ERROR_NOT_SUPPORTED;
    if (properties->allocType != CU_MEM_ALLOCATION_TYPE_PINNED ||
        properties->location.type != CU_MEM_LOCATION_TYPE_DEVICE) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    *pool = new CUmemPoolHandle_st;
    count_object(1);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemPoolDestroy(CUmemoryPool pool) {
  MOCK_CALL(context, {
    delete pool;
    count_object(-1);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute /*which*/, void* /*value*/) {
  MOCK_CALL(context, { return pool != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; });
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc* access, std::size_t count) {
  MOCK_CALL(context, {
    if (count != 1 || access->location.type != CU_MEM_LOCATION_TYPE_DEVICE ||
        access->flags != CU_MEM_ACCESS_FLAGS_PROT_READWRITE) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    pool->readers.insert(primary_context(access->location.id));
    return CUDA_SUCCESS;
  });
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, std::size_t /*bytes*/) {
  MOCK_CALL(context, { return pool != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE; });
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr* address, std::size_t size, CUmemoryPool pool,
                                 CUstream /*stream*/) {
  MOCK_CALL(context,
            { return pool != nullptr ? allocate(address, size, pool) : CUDA_ERROR_INVALID_VALUE; });
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
  MOCK_CALL(context, {
    to_free(address).is_freed = true;
    return enqueue(stream, [address] { unmap(address); });
  });
}

CUresult cuMemHostAlloc(void** host, std::size_t size, unsigned /*flags*/) {
  MOCK_CALL(context, {
    memory().pinned[*host = std::malloc(size)] = size;
    count_object(1);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemFreeHost(void* host) {
  MOCK_CALL(context, {
    if (memory().pinned.erase(host) == 0) return CUDA_ERROR_INVALID_VALUE;
    std::free(host);
    count_object(-1);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr target, const void* source, std::size_t size,
                           CUstream stream) {
  MOCK_CALL(context, {
    require_pinned(source, size);
    if (!is_allocated(target, size) && size > size_of_variable(target))
      return CUDA_ERROR_INVALID_VALUE;
    return enqueue(stream, [=] { std::memcpy(on_host(target), source, size); });
  });
}

CUresult cuMemcpyDtoHAsync(void* target, CUdeviceptr source, std::size_t size, CUstream stream) {
  MOCK_CALL(context, {
    require_pinned(target, size);
    if (!is_allocated(source, size)) return CUDA_ERROR_INVALID_VALUE;
    return enqueue(stream, [=] { std::memcpy(target, on_host(source), size); });
  });
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr target, CUdeviceptr source, std::size_t size,
                           CUstream stream) {
  MOCK_CALL(context, {
    if (!is_allocated(source, size) || !is_allocated(target, size)) return CUDA_ERROR_INVALID_VALUE;
    return enqueue(stream, [=] { std::memcpy(on_host(target), on_host(source), size); });
  });
}

CUresult cuMemcpyPeerAsync(CUdeviceptr target, CUcontext to, CUdeviceptr source, CUcontext from,
                           std::size_t size, CUstream stream) {
  MOCK_CALL(context, {
    if (!is_allocated(source, size, from) || !is_allocated(target, size, to)) {
      return CUDA_ERROR_INVALID_VALUE;
    }
    CUmemoryPool pool = memory().allocations.at(source).pool;
    if (from != to && !(pool != nullptr ? pool->readers.contains(to) : to->peers.contains(from))) {
      misuse("a copy between peers would go through the host");
    }
    return enqueue(stream, [=] { std::memcpy(on_host(target), on_host(source), size); });
  });
}

CUresult cuMemsetD8Async(CUdeviceptr target, unsigned char value, std::size_t size,
                         CUstream stream) {
  MOCK_CALL(context, {
    if (!is_allocated(target, size)) return CUDA_ERROR_INVALID_VALUE;
    return enqueue(stream, [=] { std::memset(on_host(target), value, size); });
  });
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
