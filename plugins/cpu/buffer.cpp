#include "buffer.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

#include "arrayport/error.hpp"

namespace arrayport::cpu {
namespace {

constexpr std::size_t huge_page = std::size_t{2} << 20U;

// So that BLAS can read a little past the end: see `reads_past_vectors`. It would hide our own
// overruns from the sanitizer.
#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t slack = 0;
#else
constexpr std::size_t slack = cache_line;
#endif

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

// Maps a huge page too many, and gives back what lies outside the aligned part.
void* map_huge_pages(std::size_t size) {
  const std::size_t length = (size + page_size() - 1) / page_size() * page_size();
  void* mapped =
      mmap(nullptr, length + huge_page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  const std::size_t lead = -reinterpret_cast<std::uintptr_t>(mapped) % huge_page;
  std::byte* start = static_cast<std::byte*>(mapped) + lead;
  if (lead > 0) munmap(mapped, lead);
  munmap(start + length, huge_page - lead);
  madvise(start, length, MADV_HUGEPAGE);
  return start;
}

std::byte* allocate(std::uint64_t size) {
  void* memory = nullptr;
  if (size < huge_page) {
    memory = operator new (size + slack, std::align_val_t{cache_line}, std::nothrow);
  } else if (size <= physical_memory()) {
    memory = map_huge_pages(size + slack);
  }
  if (memory == nullptr) throw Error(ErrorCode::out_of_memory, "cannot allocate ", size, " bytes");
  return static_cast<std::byte*>(memory);
}

}  // namespace

Buffer::Buffer(std::uint64_t size) : data_(allocate(size)), size_(size) {}

Buffer::Buffer(const void* borrowed, std::uint64_t size)
    : data_(static_cast<std::byte*>(const_cast<void*>(borrowed))), size_(size), borrowed_(true) {}

Buffer::~Buffer() {
  if (borrowed_) return;
  if (size_ < huge_page) {
    operator delete (data_, std::align_val_t{cache_line});
  } else {
    munmap(data_, size_ + slack);
  }
}

std::uint64_t physical_memory() {
  static const std::uint64_t bytes = sysconf(_SC_PHYS_PAGES) * page_size();
  return bytes;
}

}  // namespace arrayport::cpu
