// A group of three GPUs of the CUDA mock.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "arrayport/arrayport.hpp"
#include "arrayport/devices.hpp"
#include "arrayport/sdk/group_workspace.hpp"
#include "arrayport/sdk/solver_status.hpp"
#include "error_from.hpp"
#include "plugins/cuda/mock/control.hpp"

namespace arrayport {
namespace {

using testing::HasSubstr;

constexpr Extent side = 2051;  // enough to be shared

class Group : public testing::Test {
 protected:
  static Runtime start() {
    Config config = load_config();
    config.providers = {{"cuda", {0, 1, 2}}};
    return Runtime(config);
  }

  void expect_a_shared_product() const {
    runtime.reset_statistics();
    const std::vector<float> product = download<float>(matrix_product(twos, twos));
    EXPECT_EQ(std::count(product.begin(), product.end(), 4.0F * side), side * side);
    for (const DeviceStatistics& device : device_statistics(runtime)) {
      EXPECT_NEAR(static_cast<double>(device.multiplications) / (side * side * side), 1.0 / 3,
                  0.01);
    }
  }

  Runtime runtime = start();
  Array twos = upload<float>(runtime, {side, side}, std::vector<float>(side* side, 2));
};

TEST_F(Group, CarriesOnAfterOneDeviceFails) {
  cuda_mock_fail("cuMemcpyPeerAsync", 2, CUDA_ERROR_INVALID_VALUE);
  EXPECT_THAT(error_from(ErrorCode::failed, [&] { download<float>(matrix_product(twos, twos)); }),
              HasSubstr("cuda:1"));
  expect_a_shared_product();
}

// This is last, since a GPU stays lost.
TEST_F(Group, CarriesOnWithoutALostDevice) {
  runtime.select({"cuda", {2}});
  cuda_mock_fault();
  error_from(ErrorCode::device_lost, [&] { download<double>(range(runtime, {1, 1, 9, 9}) + 1); });
  runtime.select({"cuda", {0, 1, 2}});
  EXPECT_THAT(
      error_from(ErrorCode::device_lost, [&] { download<float>(matrix_product(twos, twos)); }),
      HasSubstr("cuda:2"));
  runtime.select({"cuda", {0, 1}});
  EXPECT_EQ(download<float>(matrix_product(twos, twos)).back(), 4.0F * side);
}

TEST(GroupWorkspace, HasOneValidSizeForEachDevice) {
  const auto make = [](auto host, const auto&... devices) {
    const std::array sizes{devices...};
    return sdk::GroupWorkspace(2, std::span<const decltype(host)>(sizes), host);
  };
  EXPECT_EQ(make(7, 5, 6).device_bytes(1), 6);
  EXPECT_THAT(error_from(ErrorCode::invalid, [&] { make(7, 5, 6, 0); }),
              HasSubstr("expected length 2, got 3"));
  EXPECT_THAT(error_from(ErrorCode::invalid, [&] { make(7, 5, -6); }), HasSubstr("-6"));
  EXPECT_THAT(error_from(ErrorCode::invalid, [&] { make(1UL << 63U, 5UL, 6UL); }),
              HasSubstr("host"));
}

TEST(SolverStatus, NamesTheFirstPageThatFailed) {
  EXPECT_EQ(sdk::solver_failure("potrf", std::array{3}), "potrf: info=3");
  EXPECT_EQ(sdk::solver_failure("getrf", std::array{0, 2, 1}), "getrf: batch[1] info=2");
  EXPECT_FALSE(sdk::solver_failure("getrf", std::array{0, 0}));
}

}  // namespace
}  // namespace arrayport
