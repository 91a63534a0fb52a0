// Preloaded, it makes MPI take the CUDA mock's device pointers, as a CUDA-aware build would.
#include <cuda.h>
#include <dlfcn.h>
#include <mpi.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <list>

namespace {

template <class Function>
Function* from_driver(const char* name) {
  static void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  return reinterpret_cast<Function*>(dlsym(driver, name));
}

// The mock keeps device memory unreadable, and so the kernel cannot read it either.
bool is_on_device(const void* address) {
  static FILE* const sink = std::tmpfile();
  return address != nullptr && pwrite(fileno(sink), address, 1, 0) < 0;
}

// Host memory that stands in for a device's, until it is destroyed.
class Staged {
 public:
  Staged(const void* address, int count, MPI_Datatype type) : address_(const_cast<void*>(address)) {
    if (count == 0 || !is_on_device(address)) return;
    int size = 0;
    PMPI_Type_size(type, &size);
    size_ = static_cast<std::size_t>(count) * size;
    check(from_driver<decltype(cuMemHostAlloc)>("cuMemHostAlloc")(&copy_, size_, 0));
    check(from_driver<decltype(cuMemcpyDtoHAsync)>("cuMemcpyDtoHAsync_v2")(copy_, device(), size_,
                                                                           stream()));
    check(from_driver<decltype(cuStreamSynchronize)>("cuStreamSynchronize")(stream()));
  }
  Staged(const Staged&) = delete;
  Staged& operator=(const Staged&) = delete;
  ~Staged() {
    if (copy_ == nullptr) return;
    check(from_driver<decltype(cuMemcpyHtoDAsync)>("cuMemcpyHtoDAsync_v2")(device(), copy_, size_,
                                                                           stream()));
    check(from_driver<decltype(cuStreamSynchronize)>("cuStreamSynchronize")(stream()));
    check(from_driver<decltype(cuMemFreeHost)>("cuMemFreeHost")(copy_));
  }

  void* data() { return copy_ == nullptr ? address_ : copy_; }

 private:
  static void check(CUresult result) {
    if (result != CUDA_SUCCESS) std::abort();
  }
  // In the context that the caller has made current.
  static CUstream stream() {
    static CUstream made = nullptr;
    if (made == nullptr)
      check(from_driver<decltype(cuStreamCreate)>("cuStreamCreate")(&made, CU_STREAM_NON_BLOCKING));
    return made;
  }
  CUdeviceptr device() const { return reinterpret_cast<CUdeviceptr>(address_); }

  void* address_;
  void* copy_ = nullptr;
  std::size_t size_ = 0;
};

std::list<Staged> in_flight;
int open_requests = 0;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" {

[[gnu::visibility("default")]] int MPIX_Query_cuda_support() { return 1; }

int MPI_Bcast(void* bytes, int count, MPI_Datatype type, int root, MPI_Comm ranks) {
  return PMPI_Bcast(Staged(bytes, count, type).data(), count, type, root, ranks);
}

int MPI_Allreduce(const void* terms, void* totals, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm ranks) {
  return PMPI_Allreduce(Staged(terms, count, type).data(), Staged(totals, count, type).data(),
                        count, type, op, ranks);
}

int MPI_Reduce(const void* terms, void* totals, int count, MPI_Datatype type, MPI_Op op, int root,
               MPI_Comm ranks) {
  return PMPI_Reduce(Staged(terms, count, type).data(), Staged(totals, count, type).data(), count,
                     type, op, root, ranks);
}

int MPI_Isend(const void* bytes, int count, MPI_Datatype type, int to, int tag, MPI_Comm ranks,
              MPI_Request* request) {
  ++open_requests;
  return PMPI_Isend(in_flight.emplace_back(bytes, count, type).data(), count, type, to, tag, ranks,
                    request);
}

int MPI_Irecv(void* bytes, int count, MPI_Datatype type, int from, int tag, MPI_Comm ranks,
              MPI_Request* request) {
  ++open_requests;
  return PMPI_Irecv(in_flight.emplace_back(bytes, count, type).data(), count, type, from, tag,
                    ranks, request);
}

int MPI_Testall(int count, MPI_Request* requests, int* is_done, MPI_Status* statuses) {
  const int result = PMPI_Testall(count, requests, is_done, statuses);
  if (*is_done != 0 && open_requests > 0 && (open_requests -= count) == 0) in_flight.clear();
  return result;
}
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
