// What the plugin makes of its libraries' failures. The kit supplies the work.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "mock/control.hpp"
#include "plugin_table.hpp"

namespace arrayport {
namespace {

using testing::HasSubstr;

struct Failure {
  const char* function;
  const char* work;
};

constexpr const char* product = "product/mode0/f64/70x1x45x1";
constexpr const char* eigen = "hermitian-eigen/mode0/f64/70x0x0x1";
constexpr const char* fft = "fft/mode0/complex_f64/97x1x1x1";
constexpr const char* sparse = "sparse-product/mode0/f64/23x1x17x1";

// Also checks that nothing leaks.
conformance::Report report_after(const Failure& failure) {
  const int objects = cuda_mock_counts().objects;
  const ap_provider& plugin = plugin_table(PLUGIN);
  conformance::Settings settings;
  settings.only = {std::string("routine/") + failure.work + "/ordinary"};
  cuda_mock_fail(failure.function, 0, static_cast<CUresult>(7));
  conformance::Report report = conformance::check(plugin, settings);
  EXPECT_EQ(cuda_mock_counts().objects, objects);
  return report;
}

TEST(CudaLibraries, WorkThatOneRefusesToPlanIsDeclined) {
  for (const Failure failure : {Failure{"cublasCreate", product},
                                {"cublasSetStream", product},
                                {"cusolverDnCreateParams", eigen},
                                {"cusolverDnSetStream", eigen},
                                {"cusolverDnXsyevd", eigen},
                                {"cufftCreate", fft},
                                {"cufftXtMakePlanMany", fft},
                                {"cusparseCreate", sparse},
                                {"cusparseSetStream", sparse}}) {
    const conformance::Report report = report_after(failure);
    ASSERT_EQ(report.declined.size(), 1) << failure.function;
    EXPECT_THAT(report.declined[0].problem, HasSubstr(failure.function));
  }
}

TEST(CudaLibraries, AFailedRunNamesTheCall) {
  for (const Failure failure : {Failure{"cufftSetWorkArea", fft}, {"cufftXtExec", fft}}) {
    const conformance::Report report = report_after(failure);
    ASSERT_EQ(report.failed.size(), 1) << failure.function;
    EXPECT_THAT(report.failed[0].problem, HasSubstr(failure.function + std::string(": status 7")));
  }
}

TEST(CudaLibraries, OneThatIsLentABufferFindsItsWorkDoneAndItsContextCurrent) {
  const ap_provider& plugin = plugin_table(PLUGIN);
  const ap_open_options options{sizeof options, 0, "{}", "", nullptr};
  ap_error error{};
  ap_context* context = nullptr;
  ap_buffer* buffer = nullptr;
  int value = 7;
  ASSERT_EQ(plugin.open(&options, &context, &error), AP_OK);
  plugin.alloc(context, sizeof value, &buffer, &error);
  plugin.write(context, buffer, 0, &value, sizeof value, &error);
  const int queued = cuda_mock_counts().queued;
  int queued_then = queued;
  const auto clear = [](void* address, void* user) {
    *static_cast<int*>(user) = cuda_mock_counts().queued;
    CUipcMemHandle for_another_rank{};
    EXPECT_EQ(cuIpcGetMemHandle(&for_another_rank, reinterpret_cast<CUdeviceptr>(address)),
              CUDA_SUCCESS);
    CUstream stream = nullptr;
    cuStreamCreate(&stream, 0);
    cuMemsetD8Async(reinterpret_cast<CUdeviceptr>(address), 0, sizeof(int), stream);
    cuStreamSynchronize(stream);
    cuStreamDestroy(stream);
  };
  const auto* lender =
      static_cast<const ap_cuda_memory_extension*>(plugin.extension(AP_CUDA_MEMORY));
  EXPECT_EQ(lender->lend(context, buffer, clear, &queued_then, &error), AP_OK);
  EXPECT_EQ(queued_then, queued - 1);
  plugin.read(context, buffer, 0, &value, sizeof value, &error);
  EXPECT_EQ(value, 0);
  plugin.free(context, buffer);
  plugin.close(context);
}

}  // namespace
}  // namespace arrayport
