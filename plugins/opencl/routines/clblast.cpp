#include "routines/clblast.hpp"

#include <clblast_c.h>

#include <string>
#include <unordered_map>
#include <vector>

#include "arrayport/kernels/library.hpp"

namespace arrayport::opencl {
namespace {

struct Clblast {
  void* library;
  // NOLINTBEGIN(readability-identifier-naming)
  AP_LOADED_FOR_EACH_TYPE(gemm, CLBlast, gemmWithTempBuffer);
  AP_LOADED_FOR_EACH_TYPE(gemm_workspace, CLBlast, GemmTempBufferSize);
  // NOLINTEND(readability-identifier-naming)
};

const Clblast& clblast() {
  static const Clblast api{[] {
    void* library = dlopen("libclblast.so.1", RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr)
      throw Error(ErrorCode::unsupported, "CLBlast did not load: ", dlerror());
    return library;
  }()};
  return api;
}

void check_status(const char* call, CLBlastStatusCode status) { check(call, cl_int{status}); }

// Before version 1.6.3, the kernel that GEMMK = 1 chooses reads past its operands unless its tiles
// are square. Only the C++ interface can tell a device's tuning, so its symbol is looked up.
void square_tiles(cl_device_id device, ElementType type) {
  using Tuning = std::unordered_map<std::string, std::size_t>;
  using Retrieve = CLBlastStatusCode(cl_device_id, const std::string&, CLBlastPrecision, Tuning&);
  void* library = clblast().library;
  auto* retrieve = reinterpret_cast<Retrieve*>(
      dlsym(library,
            "_ZN7clblast18RetrieveParametersEP13_cl_device_idRKNSt7__cxx1112basic_stringIcSt11char_"
            "traitsIcESaIcEEENS_9PrecisionERSt13unordered_mapIS7_mSt4hashIS7_ESt8equal_toIS7_"
            "ESaISt4pairIS8_mEEE"));
  const auto bits = static_cast<int>(8 * size_of(part_type(type)));
  const auto precision = static_cast<CLBlastPrecision>(is_complex(type) ? 101 * bits : bits);
  Tuning tuning;
  if (retrieve == nullptr || retrieve(device, "Xgemm", precision, tuning) != CLBlastSuccess) return;
  if (tuning["GEMMK"] != 1 || tuning["MWG"] == tuning["NWG"]) return;

  tuning["MWG"] = tuning["NWG"] = std::max(tuning["MWG"], tuning["NWG"]);
  std::vector<const char*> names;
  std::vector<std::size_t> values;
  for (const auto& [name, value] : tuning) {
    names.push_back(name.c_str());
    values.push_back(value);
  }
  check_status("CLBlastOverrideParameters",
               AP_FOUND(CLBlastOverrideParameters)(device, "Xgemm", precision, names.size(),
                                                   names.data(), values.data()));
}

CLBlastTranspose turn_of(const Matrices& a) {
  if (!a.is_transposed) return CLBlastTransposeNo;
  return a.is_conjugated ? CLBlastTransposeConjugate : CLBlastTransposeYes;
}

// A real number as any of the four types.
struct Scalar {
  float value;

  operator float() const { return value; }
  operator double() const { return value; }
  operator cl_float2() const { return {{value, 0}}; }
  operator cl_double2() const { return {{value, 0}}; }
};

}  // namespace

std::int64_t clblast_workspace(Queue& queue, ElementType type, const ProductSize& size) {
  square_tiles(queue.device(), type);
  cl_command_queue handle = queue.handle();
  std::size_t bytes = 0;
  kernels::with_type(clblast().gemm_workspace, type, [&](auto* query) {
    constexpr std::size_t offset = 1;  // which makes it copy every matrix
    check_status(
        "CLBlastGemmTempBufferSize",
        query(CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeNo, size.m, size.n, size.k,
              offset, size.m, offset, size.k, offset, size.m, &handle, &bytes));
  });
  if (bytes / size_of(type) >= INT32_MAX || bytes > queue.largest_buffer()) {
    throw Error(ErrorCode::unsupported, "CLBlast would need one buffer of ", bytes, " bytes");
  }
  return static_cast<std::int64_t>(bytes / size_of(type));
}

void clblast_multiply(Queue& queue, const Matrices& a, const Matrices& b, const Matrices& c,
                      Update update, kernels::Buffer* workspace) {
  cl_command_queue handle = queue.handle();
  const bool subtracts = update == Update::subtract;
  kernels::with_type(clblast().gemm, c.type, [&](auto* gemm) {
    check_status("CLBlastGemm",
                 gemm(CLBlastLayoutColMajor, turn_of(a), turn_of(b), c.rows, c.columns, a.columns,
                      Scalar{subtracts ? -1.0F : 1.0F}, memory_of(*a.buffer), a.offset, a.leading(),
                      memory_of(*b.buffer), b.offset, b.leading(), Scalar{subtracts ? 1.0F : 0.0F},
                      memory_of(*c.buffer), c.offset, c.leading(), &handle, nullptr,
                      workspace != nullptr ? memory_of(*workspace) : nullptr));
  });
  queue.submit();
}

}  // namespace arrayport::opencl
