// The C API's handles, and its answers to bad input. numpy_test.py checks the values.
#include <dlpack/dlpack.h>
#include <gmock/gmock.h>

#include <thread>
#include <vector>

#include "arrayport/arrayport.h"

namespace {

using Integers = std::vector<std::int64_t>;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::int64_t huge = std::int64_t{1} << 62;

#define EXPECT_REFUSED(call, status, text) \
  EXPECT_EQ(call, status);                 \
  EXPECT_THAT(error.message, HasSubstr(text))

class CApi : public testing::Test {
 protected:
  CApi() {
    EXPECT_EQ(ap_create_runtime(R"({"providers": "cpu"})", &runtime, &error), AP_OK);
    EXPECT_EQ(ap_upload(runtime, AP_F64, 2, shape, six, sizeof six, &x, &error), AP_OK);
  }
  ~CApi() override {
    EXPECT_EQ(out, 0) << "a call that failed wrote a result";
    ap_release(x, nullptr);
    ap_release(runtime, nullptr);
  }

  // Downloads an array, and releases it.
  static std::vector<double> take(ap_array array, std::size_t count) {
    std::vector<double> values(count);
    EXPECT_EQ(ap_download(array, values.data(), count * sizeof(double), nullptr), AP_OK);
    EXPECT_EQ(ap_release(array, nullptr), AP_OK);
    return values;
  }

  ap_status apply(const char* name, std::vector<ap_array> inputs, const char* options = nullptr) {
    return ap_apply(runtime, name, inputs.data(), inputs.size(), options, &out, 1, &error);
  }
  ap_status upload(std::int32_t type, const Integers& extents, std::size_t size) {
    return ap_upload(runtime, type, extents.size(), extents.data(), six, size, &out, &error);
  }
  ap_status view(const Integers& extents, const Integers& strides, std::int64_t offset) {
    return ap_view(x, extents.size(), extents.data(), strides.data(), offset, &out, &error);
  }

  DLManagedTensor tensor() {
    return {{six, {kDLCPU, 0}, 2, {kDLFloat, 64, 1}, shape, nullptr, 0},
            this,
            [](DLManagedTensor* self) { ++static_cast<CApi*>(self->manager_ctx)->deletions; }};
  }

  double six[6] = {1, 2, 3, 4, 5, 6};
  std::int64_t shape[2] = {2, 3};
  ap_runtime runtime = 0;
  ap_array x = 0;
  ap_handle out = 0;
  ap_error error{};
  int deletions = 0;
};

TEST_F(CApi, AProfileChargesTheLineThatRecordedTheWork) {
  std::uint32_t running = 7;
  const auto current_line = [](void* user, const char** file, std::uint32_t* line) {
    *file = "a \"quoted\" name\xff";
    *line = *static_cast<std::uint32_t*>(user);
  };
  ASSERT_EQ(ap_profile(runtime, current_line, &running, &error), AP_OK);
  ASSERT_EQ(apply("sin", {x}), AP_OK);
  running = 8;
  take(std::exchange(out, 0), 6);
  ASSERT_EQ(ap_profile(runtime, nullptr, nullptr, &error), AP_OK);

  const char* text = nullptr;
  ASSERT_EQ(ap_report(runtime, "profile", &text, &error), AP_OK);
  EXPECT_THAT(text,
              testing::ContainsRegex(R"("kernels":1,[^}]*"file":"a ."quoted." name","line":7)"));
  EXPECT_THAT(text, testing::ContainsRegex(R"("downloads":1,[^}]*"line":8)"));
  ASSERT_EQ(ap_report(runtime, "timeline", &text, &error), AP_OK);
  EXPECT_THAT(text, HasSubstr(R"("name":"sin")"));
  EXPECT_REFUSED(ap_profile(0, current_line, &running, &error), AP_INVALID, "ap_profile");
}

TEST_F(CApi, EveryFunctionRefusesNullStaleAndInventedHandles) {
  ASSERT_EQ(apply("copy", {x}), AP_OK);
  const ap_handle stale = std::exchange(out, 0);
  ASSERT_EQ(ap_release(stale, &error), AP_OK);
  EXPECT_EQ(ap_release(0, &error), AP_OK);
  EXPECT_REFUSED(ap_release(stale, &error), AP_INVALID, "has been released");

  ap_representation representation{};
  representation.struct_size = sizeof representation;
  DLManagedTensor lent = tensor();
  DLManagedTensor* exported = nullptr;
  const char* text = nullptr;
  std::int32_t type = 0;
  for (const ap_handle bad : {ap_handle{0}, stale, ap_handle{1}, ~ap_handle{0}}) {
    for (const ap_status status :
         {ap_upload(bad, AP_F64, 2, shape, six, sizeof six, &out, &error),
          ap_download(bad, six, sizeof six, &error), ap_type_of(bad, &type, &error),
          ap_describe(bad, &representation, &error),
          ap_view(bad, 0, nullptr, nullptr, 0, &out, &error),
          ap_apply(bad, "sin", &x, 1, nullptr, &out, 1, &error), apply("add", {x, bad}),
          ap_report(bad, "device", &text, &error), ap_from_dlpack(bad, &lent, &out, &error),
          ap_to_dlpack(bad, &exported, nullptr)}) {
      EXPECT_EQ(status, AP_INVALID);
    }
  }
  EXPECT_EQ(deletions, 0);
}

TEST_F(CApi, RefusesAHandleOfTheWrongKindOrOfAnotherRuntime) {
  EXPECT_REFUSED(ap_download(runtime, six, 8, &error), AP_INVALID, "is not a dense array");
  EXPECT_REFUSED(ap_apply(x, "sin", &x, 1, nullptr, &out, 1, &error), AP_INVALID, "not a runtime");
  EXPECT_REFUSED(apply("sin", {runtime}), AP_INVALID, "input 0 is not an array of this runtime");
  ap_runtime other = 0;
  ASSERT_EQ(ap_create_runtime(nullptr, &other, &error), AP_OK);
  EXPECT_REFUSED(ap_apply(other, "sin", &x, 1, nullptr, &out, 1, &error), AP_INVALID,
                 "not an array of this runtime");
  EXPECT_EQ(ap_release(other, &error), AP_OK);
}

TEST_F(CApi, RefusesNullPointers) {
  const char* text = nullptr;
  DLManagedTensor lent = tensor();
  for (const ap_status status :
       {ap_create_runtime(nullptr, nullptr, &error),
        ap_upload(runtime, AP_F64, 2, nullptr, six, sizeof six, &out, &error),
        ap_upload(runtime, AP_F64, 2, shape, nullptr, sizeof six, &out, &error),
        ap_upload(runtime, AP_F64, 2, shape, six, sizeof six, nullptr, &error),
        ap_download(x, nullptr, sizeof six, &error), ap_type_of(x, nullptr, &error),
        ap_describe(x, nullptr, &error), ap_view(x, 2, shape, nullptr, 0, &out, &error),
        ap_view(x, 2, shape, shape, 0, nullptr, &error), apply(nullptr, {x}),
        ap_apply(runtime, "sin", nullptr, 1, nullptr, &out, 1, &error),
        ap_apply(runtime, "sin", &x, 1, nullptr, nullptr, 1, &error),
        ap_report(x, nullptr, &text, &error), ap_report(x, "kernels", nullptr, &error),
        ap_from_dlpack(runtime, nullptr, &out, &error),
        ap_from_dlpack(runtime, &lent, nullptr, &error), ap_to_dlpack(x, nullptr, &error)}) {
    EXPECT_EQ(status, AP_INVALID);
  }
  EXPECT_STREQ(error.message, "ap_to_dlpack: tensor is null");
}

TEST_F(CApi, RefusesShapesTypesAndSizesThatCannotBe) {
  EXPECT_REFUSED(upload(AP_F64, {2, -3}, 48), AP_INVALID, "the extent -3 is negative");
  EXPECT_REFUSED(upload(AP_F64, {huge, 4}, 0), AP_TOO_LARGE, "is too large");
  EXPECT_REFUSED(upload(AP_F64, {huge / 2}, 0), AP_TOO_LARGE, "byte length");
  EXPECT_REFUSED(upload(AP_F64, Integers(65, 1), 8), AP_INVALID, "rank 65");
  EXPECT_REFUSED(upload(AP_F64, {2, 3}, 40), AP_INVALID, "expected length 48, got 40");
  EXPECT_REFUSED(upload(AP_F64, {}, 4), AP_INVALID, "expected length 8, got 4");
  EXPECT_REFUSED(upload(13, {1}, 8), AP_INVALID, "unknown element type 13");
  EXPECT_REFUSED(upload(-1, {1}, 8), AP_INVALID, "unknown element type -1");
  EXPECT_REFUSED(upload(AP_LOGICAL, {8}, 8), AP_BAD_VALUE, "the byte 0 or 1");
  EXPECT_REFUSED(ap_download(x, six, 40, &error), AP_INVALID, "expected length 48, got 40");
  ap_representation unsized{};
  EXPECT_REFUSED(ap_describe(x, &unsized, &error), AP_INVALID, "struct_size is 0");
}

TEST_F(CApi, AViewStaysWithinItsArray) {
  EXPECT_REFUSED(view({2, 3}, {1, 2}, 1), AP_INVALID, "requires length 7");
  EXPECT_REFUSED(view({3}, {-1}, 1), AP_INVALID, "reaches element -1");
  EXPECT_REFUSED(view({}, {}, 6), AP_INVALID, "requires length 7");
  EXPECT_REFUSED(view({3}, {huge}, 0), AP_TOO_LARGE, "overflows");
  EXPECT_REFUSED(view({2}, {INT64_MIN}, -1), AP_TOO_LARGE, "overflows");
  EXPECT_REFUSED(view({huge, huge}, {0, 0}, 0), AP_TOO_LARGE, "is too large");
  EXPECT_REFUSED(view({-1}, {1}, 0), AP_INVALID, "is negative");
  ASSERT_EQ(view({0, huge}, {INT64_MIN, INT64_MAX}, INT64_MAX), AP_OK);
  take(std::exchange(out, 0), 0);
  ASSERT_EQ(view({3, 1, 2}, {-2, INT64_MIN, 0}, 5), AP_OK);
  EXPECT_THAT(take(std::exchange(out, 0), 6), ElementsAre(6, 4, 2, 6, 4, 2));
}

TEST_F(CApi, ARankThatARepresentationCannotHoldIsRefused) {
  Integers extents(40, 1);
  extents.back() = 2;
  ASSERT_EQ(upload(AP_F64, extents, 2 * sizeof(double)), AP_OK);
  const ap_array deep = out;
  ASSERT_EQ(apply("tensor_product", {deep, deep}, R"({"axes_of_a": [], "axes_of_b": []})"), AP_OK);
  ap_representation representation{};
  representation.struct_size = sizeof representation;
  EXPECT_REFUSED(ap_describe(out, &representation, &error), AP_TOO_LARGE, "rank 80 is over 64");
  take(std::exchange(out, 0), 4);
  take(deep, 2);
}

TEST_F(CApi, ASparseRowIsSummedAlongItsLengthByDefault) {
  std::vector<ap_array> made{x};
  for (const auto& [name, options] : {std::pair{"reshape", R"({"shape": [1, 6]})"},
                                      {"sparse", "{}"},
                                      {"sparse_sum", "{}"},
                                      {"full", "{}"}}) {
    ASSERT_EQ(apply(name, {made.back()}, options), AP_OK);
    made.push_back(std::exchange(out, 0));
  }
  EXPECT_THAT(take(made.back(), 1), ElementsAre(21));
  for (std::size_t k = 1; k + 1 < made.size(); ++k) ap_release(made[k], nullptr);
}

TEST_F(CApi, AMistakenCallSaysWhatIsWrong) {
  EXPECT_REFUSED(apply("mulitply", {x, x}), AP_UNSUPPORTED, R"(did you mean "multiply"?)");
  EXPECT_REFUSED(apply("add", {x}), AP_INVALID, "add: expected 2 inputs, got 1");
  EXPECT_REFUSED(apply("filter", {x}), AP_INVALID, "expected at least 3 inputs, got 1");
  EXPECT_REFUSED(apply("wait", {}), AP_INVALID, "at most 0 results");
  EXPECT_REFUSED(apply("sum", {x}, "{"), AP_INVALID, "sum:1:2");
  EXPECT_REFUSED(apply("sum", {x}, R"({"axis": 1})"), AP_INVALID, R"(did you mean "axes"?)");
  EXPECT_REFUSED(apply("sum", {x}, R"({"axes": [-1]})"), AP_INVALID, "sum: axes[0]: expected an");
  EXPECT_REFUSED(apply("sort", {x}, R"({"axis": 1e15})"), AP_INVALID, "from 0 to 63");
  EXPECT_REFUSED(apply("zeros", {}), AP_INVALID, R"(missing key "shape")");
  EXPECT_REFUSED(apply("zeros", {}, R"({"shape": [-2]})"), AP_INVALID, "got -2");
  EXPECT_REFUSED(apply("zeros", {}, R"({"shape": [1e12, 1e12]})"), AP_TOO_LARGE, "too large");
  EXPECT_REFUSED(apply("zeros", {}, R"({"shape": [1e15]})"), AP_OUT_OF_MEMORY, "out of memory");
  EXPECT_REFUSED(apply("index", {x}, R"({"subscripts": ["input"]})"), AP_INVALID, "2 inputs");
  EXPECT_REFUSED(apply("index", {x}, R"({"subscripts": [{"first": 7}]})"), AP_OUT_OF_RANGE, "7");
  EXPECT_REFUSED(apply("index", {x}, R"({"subscripts": [{"first": 0}]})"), AP_BAD_SUBSCRIPT, "0");
  EXPECT_REFUSED(ap_create_runtime(R"({"provider": "cpu"})", &out, &error), AP_BAD_CONFIG,
                 R"(settings: unknown key "provider")");
  EXPECT_REFUSED(ap_create_runtime(R"({"providers": "quantum"})", &out, &error), AP_FAILED,
                 R"(unknown provider "quantum")");
}

TEST_F(CApi, AnArrayOutlivesItsRuntimesHandle) {
  ASSERT_EQ(apply("negate", {x}), AP_OK);
  ASSERT_EQ(ap_release(runtime, &error), AP_OK);
  ASSERT_EQ(ap_release(x, &error), AP_OK);
  EXPECT_THAT(take(std::exchange(out, 0), 6), ElementsAre(-1, -2, -3, -4, -5, -6));
}

TEST_F(CApi, ABadTensorIsRefusedAndStaysTheCallers) {
  const auto import_with = [&](auto change) {
    DLManagedTensor lent = tensor();
    change(lent.dl_tensor);
    return ap_from_dlpack(runtime, &lent, &out, &error);
  };
  std::int64_t negative[] = {2, -3};
  std::int64_t vast[] = {huge, huge};
  std::int64_t far_up[] = {1, huge / 16};
  std::int64_t far_down[] = {-huge / 16, 1};
#define WITH(change) import_with([&](DLTensor& t) { t.change; })
  EXPECT_REFUSED(WITH(device.device_type = kDLCUDA), AP_UNSUPPORTED, "not in host memory");
  EXPECT_REFUSED(WITH(dtype.bits = 16), AP_UNSUPPORTED, "16 bits");
  EXPECT_REFUSED(WITH(dtype.lanes = 4), AP_UNSUPPORTED, "4 lanes");
  EXPECT_REFUSED(WITH(ndim = -1), AP_INVALID, "ndim is -1");
  EXPECT_REFUSED(WITH(ndim = 1 << 30), AP_INVALID, "ndim is");
  EXPECT_REFUSED(WITH(shape = nullptr), AP_INVALID, "shape is null");
  EXPECT_REFUSED(WITH(data = nullptr), AP_INVALID, "data is null");
  EXPECT_REFUSED(WITH(shape = negative), AP_INVALID, "-3 is negative");
  EXPECT_REFUSED(WITH(shape = vast), AP_TOO_LARGE, "too large");
  EXPECT_REFUSED(WITH(strides = vast), AP_TOO_LARGE, "overflows");
  EXPECT_REFUSED(WITH(strides = far_up), AP_INVALID, "outside the address space");
  EXPECT_REFUSED(WITH(strides = far_down), AP_INVALID, "outside the address space");
  EXPECT_REFUSED(WITH(byte_offset = UINT64_MAX - 7), AP_INVALID, "outside the address space");
  EXPECT_EQ(deletions, 0);
}

TEST_F(CApi, ATensorIsDeletedOnceNothingNeedsIt) {
  DLManagedTensor lent = tensor();
  ap_array imported = 0;
  DLManagedTensor* exported = nullptr;
  ASSERT_EQ(ap_from_dlpack(runtime, &lent, &imported, &error), AP_OK);
  ASSERT_EQ(ap_to_dlpack(imported, &exported, &error), AP_OK);
  EXPECT_EQ(exported->dl_tensor.data, six);
  EXPECT_THAT(take(imported, 6), ElementsAre(1, 4, 2, 5, 3, 6));
  ASSERT_EQ(ap_from_dlpack(runtime, exported, &imported, &error), AP_OK);
  EXPECT_EQ(deletions, 0);
  EXPECT_THAT(take(imported, 6), ElementsAre(1, 4, 2, 5, 3, 6));
  EXPECT_EQ(deletions, 1);
}

TEST_F(CApi, ADeleterMayWaitForAnotherThreadThatUsesTheRuntime) {
  DLManagedTensor lent = tensor();
  lent.manager_ctx = &x;
  lent.deleter = [](DLManagedTensor* self) {
    std::thread([&] { take(*static_cast<ap_array*>(self->manager_ctx), 6); }).join();
  };
  ASSERT_EQ(ap_from_dlpack(runtime, &lent, &out, &error), AP_OK);
  ASSERT_EQ(ap_release(std::exchange(out, 0), &error), AP_OK);
  EXPECT_REFUSED(ap_release(x, &error), AP_INVALID, "has been released");
}

TEST_F(CApi, ThreadsShareARuntimeOrHaveTheirOwn) {
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int k = 0; k < 8; ++k) {
    threads.emplace_back([&, shares = k % 2 == 0] {
      ap_runtime mine = runtime;
      ap_array input = x;
      if (!shares) {
        ASSERT_EQ(ap_create_runtime(R"({"providers": "cpu"})", &mine, nullptr), AP_OK);
        ASSERT_EQ(ap_upload(mine, AP_F64, 2, shape, six, sizeof six, &input, nullptr), AP_OK);
      }
      for (int round = 0; round < 50; ++round) {
        ap_array total = 0;
        ASSERT_EQ(ap_apply(mine, "sum", &input, 1, nullptr, &total, 1, nullptr), AP_OK);
        EXPECT_THAT(take(total, 3), ElementsAre(3, 7, 11));
      }
      if (!shares) ap_release(input, nullptr), ap_release(mine, nullptr);
    });
  }
}

}  // namespace
