#include "arrayport/sdk/checked_size.hpp"

#include <gtest/gtest.h>

#include <future>
#include <vector>

#include "arrayport/sdk/launch_shape.hpp"
#include "arrayport/sdk/workspace.hpp"
#include "error_from.hpp"

namespace arrayport::sdk {
namespace {

using enum ErrorCode;
using Extents = std::vector<std::uint64_t>;
using Strides = std::vector<std::int64_t>;

TEST(CheckedSize, ProductsStopAtTheSignedLimit) {
  EXPECT_EQ(element_count({}), 1U);
  EXPECT_EQ(element_count(Extents{7, max_size / 7}), max_size);
  EXPECT_EQ(element_count(Extents{UINT64_MAX, UINT64_MAX, 0}), 0U);
  EXPECT_EQ(byte_length(ElementType::complex_f64, 3), 48U);
  EXPECT_EQ(error_from(too_large,
                       [] {
                         element_count(Extents{1ULL << 32, 1ULL << 32});
                       }),
            "element count: 4294967296 * 4294967296 is too large");
  EXPECT_EQ(error_from(too_large, [] { byte_length(ElementType::f64, 1ULL << 60); }),
            "byte length: 1152921504606846976 * 8 is too large");
}

TEST(CheckedSize, NarrowingKeepsTheValueOrFails) {
  EXPECT_EQ(checked_narrow<int>("n", std::uint64_t{INT32_MAX}), INT32_MAX);
  EXPECT_EQ(error_from(too_large, [] { checked_narrow<int>("n", 1ULL << 31); }),
            "n: 2147483648 does not fit in 32 signed bits");
  EXPECT_EQ(error_from(too_large, [] { checked_narrow<unsigned>("n", std::int8_t{-1}); }),
            "n: -1 does not fit in 32 unsigned bits");
}

TEST(CheckedSize, LengthChecksNameBothLengths) {
  EXPECT_NO_THROW(check_length_equal("x", 3, 3));
  EXPECT_NO_THROW(check_length_at_least("x", 3, 3));
  EXPECT_EQ(error_from(invalid, [] { check_length_equal("x", 3, 4); }),
            "x: expected length 3, got 4");
  EXPECT_EQ(error_from(invalid, [] { check_length_at_least("x", 3, 2); }),
            "x: expected length at least 3, got 2");
}

TEST(CheckedSize, ByteRangesDoNotWrap) {
  EXPECT_NO_THROW(check_byte_range("read", 2, 6, 8));
  EXPECT_EQ(error_from(invalid, [] { check_byte_range("read", 2, 7, 8); }),
            "read: 7 bytes at offset 2 pass the end of a buffer of 8");
  EXPECT_THROW(check_byte_range("read", 2, UINT64_MAX, 8), Error);
  EXPECT_THROW(check_byte_range("read", 9, 0, 8), Error);
}

TEST(Reach, IsTheLowestAndHighestOfAllPositions) {
  const Extents extents{3, 1, 4};
  for (std::int64_t first = -5; first <= 5; ++first) {
    for (std::int64_t last = -5; last <= 5; ++last) {
      std::vector<std::int64_t> positions(12);
      for (int k = 0; k < 12; ++k) positions[k] = 7 + k % 3 * first + k / 3 * last;
      const Reach found = reach("x", 7, extents, Strides{first, INT64_MIN, last});
      EXPECT_EQ(found.lowest, *std::min_element(positions.begin(), positions.end()));
      EXPECT_EQ(found.highest, *std::max_element(positions.begin(), positions.end()));
    }
  }
}

TEST(Reach, MustLieInsideTheBuffer) {
  const auto check = [](std::int64_t offset, const Extents& extents, const Strides& strides) {
    return [=] { check_reach("x", offset, extents, strides, 12); };
  };
  EXPECT_NO_THROW(check(2, {3, 4}, {-1, 3})());
  EXPECT_NO_THROW(check(11, {}, {})());
  EXPECT_NO_THROW(check(-9, {UINT64_MAX, 0}, {INT64_MAX, 1})());
  EXPECT_NO_THROW(check(0, Extents(11, 2), Strides(11, 1))());
  EXPECT_EQ(error_from(invalid, check(3, {3, 4}, {-1, 3})),
            "x: at rank 2 it requires length 13, but the buffer has length 12");
  EXPECT_EQ(error_from(invalid, check(1, {3, 4}, {-1, 3})),
            "x: at rank 2 it reaches element -1, before the start of a buffer of length 12");
  EXPECT_EQ(error_from(invalid, check(0, {3, 4}, {1})), "strides: expected length 2, got 1");
  EXPECT_EQ(error_from(too_large, check(0, {5}, {1LL << 62})),
            "x: extent 5 with stride 4611686018427387904 overflows on axis 0 at rank 1");
  error_from(too_large, check(INT64_MAX, {2}, {1}));
  error_from(too_large, check(-1, {2}, {INT64_MIN}));
  error_from(invalid, check(INT64_MAX, {1}, {1}));
}

TEST(LaunchShape, PadsToThreeDimensions) {
  const LaunchShape full(Extents{8, 6}, Extents{4, 2}, Extents{0, 5});
  EXPECT_EQ(full.global(), (LaunchShape::Sizes{8, 6, 1}));
  EXPECT_EQ(full.local(), (LaunchShape::Sizes{4, 2, 1}));
  EXPECT_EQ(full.offset(), (LaunchShape::Sizes{0, 5, 0}));
  EXPECT_TRUE(full.rank() == 2 && full.has_local() && full.item_count() == 48);
  EXPECT_FALSE(LaunchShape(Extents{8}).has_local());
}

TEST(LaunchShape, RejectsZerosOverflowAndMixedRanks) {
  struct Case {
    Extents global, local, offset;
    std::string message;
  };
  for (const Case& bad : std::vector<Case>{
           {{}, {}, {}, "expected 1 to 3 dimensions, got 0"},
           {{1, 1, 1, 1}, {}, {}, "expected 1 to 3 dimensions, got 4"},
           {{4, 0}, {}, {}, "the global size is 0 in dimension 1"},
           {{4}, {0}, {}, "the local size is 0 in dimension 0"},
           {{4}, {2, 2}, {}, "the local size has rank 2, but the global size has rank 1"},
           {{4, 4}, {}, {0}, "the offset has rank 1, but the global size has rank 2"},
       }) {
    EXPECT_EQ(error_from(invalid, [&] { return LaunchShape(bad.global, bad.local, bad.offset); }),
              "launch shape: " + bad.message);
  }
  error_from(too_large, [] { return LaunchShape(Extents(3, 1 << 21)); });
}

// A device of 100 bytes.
class WorkspaceTest : public testing::Test {
 protected:
  struct Block {
    std::uint64_t& in_use;
    std::uint64_t size;
    ~Block() { in_use -= size; }
  };

  std::uint64_t in_use = 0;
  int allocations = 0;
  Workspace<Block> workspace{[this](std::uint64_t bytes) {
    if (in_use + bytes > 100) throw Error(out_of_memory, "the device is full");
    in_use += bytes;
    ++allocations;
    // NOLINTNEXTLINE(modernize-make-unique): a copy of an aggregate would be destroyed too
    return std::unique_ptr<Block>(new Block{in_use, bytes});
  }};
};

TEST_F(WorkspaceTest, OnlyGrowsAndFreesTheOldBufferFirst) {
  EXPECT_EQ(workspace.acquire(0).buffer, nullptr);
  EXPECT_EQ(workspace.acquire(60).buffer->size, 60U);
  EXPECT_EQ(workspace.acquire(10).buffer->size, 60U);
  EXPECT_EQ(workspace.acquire(90).buffer->size, 90U);
  EXPECT_EQ(allocations, 2);
  workspace.trim();
  EXPECT_EQ(in_use, 0U);
  EXPECT_EQ(workspace.acquire(10).buffer->size, 10U);
}

TEST_F(WorkspaceTest, AFailureNamesTheBytesAndLeavesItUsable) {
  workspace.acquire(60);
  EXPECT_EQ(error_from(out_of_memory, [&] { workspace.acquire(101); }),
            "workspace of 101 bytes: the device is full");
  EXPECT_EQ(workspace.acquire(60).buffer->size, 60U);
}

TEST_F(WorkspaceTest, ALeaseKeepsOtherThreadsOut) {
  auto lease = workspace.acquire(10);
  auto trimmed = std::async(std::launch::async, [&] { workspace.trim(); });
  EXPECT_EQ(trimmed.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
  lease.lock.unlock();
  trimmed.get();
  EXPECT_EQ(in_use, 0U);
}

TEST(WorkspaceSizes, AreNotNegative) {
  EXPECT_NO_THROW(check_workspace_sizes({sizeof(ap_workspace_sizes), 0, INT64_MAX}));
  EXPECT_THROW(check_workspace_sizes({sizeof(ap_workspace_sizes), -1, 0}), Error);
  EXPECT_THROW(check_workspace_sizes({sizeof(ap_workspace_sizes), 0, -1}), Error);
}

}  // namespace
}  // namespace arrayport::sdk
