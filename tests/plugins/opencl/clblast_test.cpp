// CLBlast with the tuning of a real card, which it takes on any device.
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "arrayport/arrayport.hpp"

namespace arrayport {
namespace {

void tune(const char* kernel, const std::map<std::string, std::size_t>& tuning) {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  ASSERT_EQ(clGetPlatformIDs(1, &platform, nullptr), CL_SUCCESS);
  ASSERT_EQ(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr), CL_SUCCESS);
  std::vector<const char*> names;
  std::vector<std::size_t> values;
  for (const auto& [name, value] : tuning) {
    names.push_back(name.c_str());
    values.push_back(value);
  }
  ASSERT_EQ(CLBlastOverrideParameters(device, kernel, CLBlastPrecisionSingle, names.size(),
                                      names.data(), values.data()),
            CLBlastSuccess);
}

TEST(Clblast, MultipliesRightlyWhereItsTilesAreNotSquare) {
  tune("GemmRoutine", {{"XGEMM_MIN_INDIRECT_SIZE", 128}});
  tune("Xgemm", {{"GEMMK", 1},
                 {"KREG", 4},
                 {"KWG", 1},
                 {"KWI", 1},
                 {"MDIMA", 4},
                 {"MDIMC", 4},
                 {"MWG", 16},
                 {"NDIMB", 8},
                 {"NDIMC", 8},
                 {"NWG", 64},
                 {"SA", 0},
                 {"SB", 0},
                 {"STRM", 0},
                 {"STRN", 0},
                 {"VWM", 2},
                 {"VWN", 2}});
  Config config = load_config();
  config.providers = {{"opencl", {0}}};
  const Runtime runtime(config);
  const auto counting = [&](Extent rows, Extent columns) {
    std::vector<float> values(rows * columns);
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = static_cast<float>(k % 7);
    return upload<float>(runtime, {rows, columns}, values);
  };
  const Array a = counting(300, 260);
  const Array b = counting(260, 270);
  const std::vector<float> product = download<float>(matrix_product(a, b));
  EXPECT_EQ(runtime.statistics().fallbacks, 0);
  runtime.select({"cpu", {}});
  EXPECT_TRUE(product == download<float>(matrix_product(a, b)));
}

}  // namespace
}  // namespace arrayport
