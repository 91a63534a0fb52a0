// No test here touches what it allocates, so none can run the machine out of memory.
#include "device/host_memory.hpp"

#include <gmock/gmock.h>

#include "error_from.hpp"

namespace arrayport::device {
namespace {

// Linux would promise this much.
TEST(HostMemory, RefusesWhatTheMachineHasButCannotSpare) {
  if (host_capacity() == UINT64_MAX) GTEST_SKIP() << "this system does not tell its memory";
  const std::uint64_t nearly_all = host_capacity() - (1 << 20);
  EXPECT_FALSE(host_has_room(nearly_all));
  EXPECT_THAT(error_from(ErrorCode::out_of_memory, [&] { allocate_on_host(nearly_all); }),
              testing::StartsWith("host: out of memory: asked for " + in_units(nearly_all)));
  EXPECT_NE(allocate_on_host(1 << 20), nullptr);
}

TEST(HostMemory, SizesReadInTheLargestUnitThatFits) {
  EXPECT_EQ(in_units(1023), "1023 bytes");
  EXPECT_EQ(in_units(3 << 19), "1.5 MiB");
  EXPECT_EQ(in_units(UINT64_MAX), "16.0 EiB");
}

}  // namespace
}  // namespace arrayport::device
