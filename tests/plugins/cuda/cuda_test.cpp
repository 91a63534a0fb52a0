// The CUDA plugin on the mock, through the host.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <complex>
#include <thread>

#include "error_from.hpp"
#include "fixture.hpp"
#include "mock/control.hpp"

namespace arrayport {
namespace {

using testing::Each;
using testing::HasSubstr;

TEST(Cuda, LaunchesWithoutWaiting) {
  const Runtime runtime = on_cuda();
  Array x = sevens(runtime);
  evaluate(x = x + 1);
  const int waits = cuda_mock_counts().waits;
  for (int step = 0; step < 50; ++step) evaluate(x = x + 1);
  EXPECT_EQ(cuda_mock_counts().waits, waits);
  EXPECT_GE(cuda_mock_counts().queued, 50);
  EXPECT_THAT(download<double>(x), Each(58));
}

TEST(Cuda, ReadsAFlagAndANumberTogether) {
  const Runtime runtime = on_cuda();
  const Array x = sevens(runtime);
  const auto total = [&](double shift) { return sum(sqrt(x + shift), 0); };
  const Array first = total(2);
  EXPECT_THAT(download<double>(first), Each(3000));
  for (const double root : {4, 5, 6}) {
    runtime.wait();
    const int waits = cuda_mock_counts().waits;
    EXPECT_THAT(download<double>(total(root * root - 7)), Each(1000 * root));
    EXPECT_EQ(cuda_mock_counts().waits, waits + 1);
  }
  EXPECT_THAT(download<std::complex<double>>(total(-11)), Each(std::complex(0.0, 2000.0)));
  EXPECT_THAT(download<double>(first + 1), Each(3001));
}

TEST(Cuda, CompilesThePlansKernelsSideBySideAndNoOthers) {
  Config config = cuda_config();
  config.cache_dir.clear();
  const Runtime runtime(config);
  const Array x = sevens(runtime, 5000);
  cuda_mock_take_compiles();
  EXPECT_EQ(download<double>(cumsum(sort(x + 1, 0), 0) / 2).back(), 20000);
  const CudaMockCompiles compiles = cuda_mock_take_compiles();
  EXPECT_GE(compiles.most_at_once, 2);
  EXPECT_EQ(compiles.all, runtime.statistics().compiles);
}

TEST(Cuda, StartsALongCallThatIsExpectedAndLeavesTheRestToBeFused) {
  const Runtime runtime = on_cuda();
  const Array small = sevens(runtime, 50, 50);
  const Array large = sevens(runtime, 1 << 11, 1 << 11);
  const Array lazy = matrix_product(small, small) + sum(large * 2, Axes::all());
  expect(lazy);
  EXPECT_EQ(runtime.statistics().launches, 0);

  const int waits = cuda_mock_counts().waits;
  const Array started = matrix_product(large, large) + 1;
  expect(started);
  EXPECT_EQ(runtime.statistics().launches, 1);
  EXPECT_EQ(cuda_mock_counts().waits, waits);
  EXPECT_THAT(download<double>(started), Each(49 * (1 << 11) + 1));
  EXPECT_EQ(runtime.statistics().launches, 2);
}

TEST(Cuda, KeepsASharedTargetOfADownloadAsItsMirror) {
  const Runtime runtime = on_cuda();
  Array x = sevens(runtime) + 1;
  const auto target = std::make_shared<std::vector<double>>(x.count());
  download(x, std::as_writable_bytes(std::span(*target)), target);
  EXPECT_EQ(target.use_count(), 2);
  EXPECT_THAT(download<double>(x), Each(8));
  EXPECT_EQ(runtime.statistics().downloads, 1);

  assign(x, std::array{Subscript(Slice{1, 1, 500})}, constant(runtime, 0.0));
  EXPECT_EQ(download<double>(x).front(), 0);
  EXPECT_THAT(*target, Each(8));
}

TEST(Cuda, WorksFromAnyThread) {
  const Runtime runtime = on_cuda();
  const Array x = sevens(runtime) + 1;
  std::thread([&] { EXPECT_THAT(download<double>(x), Each(8)); }).join();
}

TEST(Cuda, KeepsTwoDevicesApart) {
  const Runtime runtime = on_cuda(1);
  const Array x = sevens(runtime) + 1;
  evaluate(x);
  runtime.select({"cuda", {0}});
  EXPECT_THAT(download<double>(x + 1), Each(9));
}

TEST(Cuda, RetriesAnAllocationAfterFreeingWhatItCan) {
  const Runtime runtime = on_cuda();
  const Array x = sevens(runtime);
  cuda_mock_fail("cuMemAllocFromPoolAsync", 0, CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_THAT(download<double>(x + 1), Each(8));
}

TEST(Cuda, ReportsEachFailedCallAndLeaksNothing) {
  for (const char* function :
       {"cuDevicePrimaryCtxRetain", "cuStreamCreate", "cuMemPoolCreate", "cuMemPoolSetAttribute",
        "cuMemAllocFromPoolAsync", "cuMemHostAlloc", "cuEventCreate", "cuEventRecord",
        "cuEventSynchronize", "cuMemcpyHtoDAsync", "cuMemcpyDtoHAsync", "cuMemsetD8Async",
        "cuModuleLoadData", "cuModuleGetFunction", "cuLaunchKernel"}) {
    SCOPED_TRACE(function);
    const int objects = cuda_mock_counts().objects;
    {
      Config config = cuda_config();
      config.cache_dir.clear();  // or an image that fails to load would just be compiled again
      const Runtime runtime(config);
      const auto work = [&] { return download<double>(sum(sevens(runtime))).at(0); };
      cuda_mock_fail(function, 0, CUDA_ERROR_UNKNOWN);
      EXPECT_THAT(error_from(ErrorCode::failed, work), HasSubstr(function));
      EXPECT_EQ(work(), 7000);
    }
    EXPECT_EQ(cuda_mock_counts().objects, objects);
  }
}

TEST(CudaDeathTest, TheDoubleDeniesTheHostItsDeviceMemory) {
  ASSERT_EQ(cuInit(0), CUDA_SUCCESS);
  CUdeviceptr address = 0;
  EXPECT_DEATH(cuMemAlloc(&address, 8), "no current context");
  EXPECT_EXIT(
      {
        CUcontext context = nullptr;
        cuDevicePrimaryCtxRetain(&context, 0);
        cuCtxPushCurrent(context);
        if (cuMemAlloc(&address, 8) == CUDA_SUCCESS) *reinterpret_cast<volatile char*>(address) = 0;
      },
      testing::KilledBySignal(SIGSEGV), "");
}

}  // namespace
}  // namespace arrayport
