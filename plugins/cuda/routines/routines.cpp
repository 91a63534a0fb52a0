#include "routines/routines.hpp"

#include <algorithm>

namespace arrayport::cuda {
namespace {

// cuSPARSE gives each column a row of its grid, and a grid has no more.
constexpr std::uint64_t most_sparse_columns = 65535;
// For its kernels, tables and handles.
constexpr std::uint64_t room_for_a_library = 512 << 20;

// Libraries take pages one call at a time, or in tiles far larger than they are.
bool suits_generated_kernels(const Routine& routine) {
  using enum sdk::RoutineKind;
  const bool has_pages = routine.pages > 1;
  switch (routine.kind) {
    case product: return has_pages && std::max({routine.m, routine.n, routine.k}) <= 8;
    case triangular_solve: return has_pages && routine.m <= 16 * routine.pages && routine.m <= 256;
    case lu:
    case cholesky:
    case qr: return has_pages && kernels::has_small_pages(routine);
    case sparse_product: return routine.n > most_sparse_columns;
    default: return routine.kind == solve;
  }
}

Method library_method(const Tools& tools, const Routine& routine) {
  using enum sdk::RoutineKind;
  switch (routine.kind) {
    case product: return cublas_product(tools);
    case triangular_solve: return cublas_triangular_solve(tools, routine);
    case fft: return cufft_method(tools, routine);
    case sparse_product: return cusparse_product(tools, routine);
    default: return cusolver_method(tools, routine);
  }
}

template <int Value>
Address constant_of(ElementType type) {
  alignas(16) static std::complex<float> as_single = Value;
  alignas(16) static std::complex<double> as_double = Value;
  return {part_type(type) == ElementType::f32 ? static_cast<void*>(&as_single) : &as_double};
}

}  // namespace

void Tools::check_preparing(std::string_view call, int status, int lacks_memory) const {
  if (status == 0) return;
  stream.sync();  // which tells if the cause is a lost device
  if (status != lacks_memory && stream.available_bytes() >= room_for_a_library) {
    throw Error(ErrorCode::unsupported, call, ": status ", status);
  }
  stream.trim_pool();  // a library cannot use what is idle there
  throw Error(ErrorCode::out_of_memory, call, ": status ", status);
}

void Tools::check_running(std::string_view call, int status) const {
  if (status == 0) return;
  stream.sync();
  throw Error(ErrorCode::failed, call, ": status ", status);
}

Address address_of(const Matrices& a) {
  if (a.buffer == nullptr) return {nullptr};
  return {reinterpret_cast<void*>(Stream::device_pointer(*a.buffer) + a.byte_offset())};
}

Address zero_of(ElementType type) { return constant_of<0>(type); }
Address one_of(ElementType type) { return constant_of<1>(type); }

cudaDataType data_type(ElementType type) {
  if (is_complex(type)) return type == ElementType::complex_f32 ? CUDA_C_32F : CUDA_C_64F;
  return type == ElementType::f32 ? CUDA_R_32F : CUDA_R_64F;
}

std::optional<Method> choose_method(const Tools& tools, const Routine& routine) {
  if (routine.has(AP_PIVOT)) return std::nullopt;
  if (suits_generated_kernels(routine)) return generated_method(tools.kernels, routine);
  const Context::Current preparing(tools.stream.context());
  Method method = library_method(tools, routine);
  method.run = [&stream = tools.stream, run = std::move(method.run)](const Call& call) {
    const Context::Current running(stream.context());
    run(call);
  };
  return method;
}

}  // namespace arrayport::cuda
