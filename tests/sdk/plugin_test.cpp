#include "arrayport/sdk/plugin.hpp"

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <vector>

namespace arrayport::sdk {
namespace {

std::function<void()> fault;  // runs at the start of each of the device's functions
int live_objects = 0;
int compiles = 0;

struct Counted {
  Counted() { ++live_objects; }
  ~Counted() { --live_objects; }
};

// Offers two of the three extensions.
class Toy : Counted {
 public:
  struct Buffer : Counted {
    char bytes[8] = {};
  };
  struct Plan : Counted {};

  static std::vector<ap_device_info> describe() {
    fault();
    ap_device_info info{};
    copy_text("Toy", info.name);
    info.max_scalars = 64;
    return {info};
  }
  Toy(const ap_open_options& /*options*/, Client client) : client_(client) { fault(); }

  std::unique_ptr<Buffer> alloc(std::uint64_t /*size*/) {
    fault();
    return std::make_unique<Buffer>();
  }
  void write(Buffer& buffer, std::uint64_t offset, const void* source, std::uint64_t size) {
    fault();
    std::memcpy(buffer.bytes + offset, source, size);
  }
  void read(Buffer& buffer, std::uint64_t offset, void* target, std::uint64_t size) {
    fault();
    std::memcpy(target, buffer.bytes + offset, size);
  }
  std::unique_ptr<Plan> prepare(const ap_operation& operation, ap_workspace_sizes& sizes) {
    fault();
    if (operation.name != std::string_view(AP_MAP)) return nullptr;
    client_.count_compile();
    sizes.device_bytes = 5;
    return std::make_unique<Plan>();
  }
  void run(Plan& /*plan*/, const ap_arguments& /*arguments*/) { fault(); }
  void sync() { fault(); }
  void trim() { fault(); }
  std::uint64_t free_memory() { return 42; }

 private:
  Client client_;
};

constexpr ap_host host{
    sizeof host, AP_CONTRACT_VERSION, [](ap_client*) { ++compiles; }, nullptr, nullptr, nullptr};
constexpr ap_operation map{sizeof map, AP_MAP, nullptr};

class PluginTableTest : public testing::Test {
 protected:
  void SetUp() override {
    fault = [] {};
    compiles = 0;
    ASSERT_EQ(table.open(&options, &context, &error), AP_OK);
    ASSERT_EQ(table.alloc(context, 8, &buffer, &error), AP_OK);
    ASSERT_EQ(table.prepare(context, &map, &plan, &sizes, &error), AP_OK);
  }
  void TearDown() override {
    table.release(context, plan);
    table.free(context, buffer);
    table.close(context);
    EXPECT_EQ(live_objects, 0);
  }

  template <class Extension>
  const Extension* extension(const char* name) const {
    return static_cast<const Extension*>(table.extension(name));
  }

  const ap_provider& table = *PluginTable<Toy>::entry(&host);
  const ap_open_options options{sizeof options, 0, "{}", "", nullptr};
  ap_workspace_sizes sizes{sizeof sizes, 0, 0};
  ap_error error{};
  ap_context* context = nullptr;
  ap_buffer* buffer = nullptr;
  ap_plan* plan = nullptr;
};

TEST_F(PluginTableTest, PassesCallsToTheClassAndServicesToTheHost) {
  char text[3] = {};
  EXPECT_EQ(table.write(context, buffer, 2, "abc", 3, &error), AP_OK);
  EXPECT_EQ(table.read(context, buffer, 3, text, 2, &error), AP_OK);
  EXPECT_STREQ(text, "bc");
  EXPECT_EQ(sizes.device_bytes, 5);
  EXPECT_EQ(compiles, 1);
}

TEST_F(PluginTableTest, ANullPlanDeclines) {
  const ap_operation sort{sizeof sort, "sort/1", nullptr};
  EXPECT_EQ(table.prepare(context, &sort, &plan, &sizes, &error), AP_UNSUPPORTED);
  EXPECT_STREQ(error.message, "sort/1 is declined");
}

TEST_F(PluginTableTest, DescribesNoFurtherThanAnOlderHostsStruct) {
  ap_device_info info{};
  info.struct_size = offsetof(ap_device_info, max_scalars);
  info.max_scalars = 7;
  EXPECT_EQ(table.describe(0, &info, &error), AP_OK);
  EXPECT_STREQ(info.name, "Toy");
  EXPECT_EQ(info.max_scalars, 7U);
  EXPECT_EQ(table.describe(1, &info, &error), AP_UNSUPPORTED);

  fault = [] { throw std::runtime_error("no driver"); };
  EXPECT_EQ(table.describe(0, &info, &error), AP_UNSUPPORTED);
  EXPECT_STREQ(error.message, "no driver");
}

TEST_F(PluginTableTest, OffersAnExtensionOnlyIfTheClassHasItsFunction) {
  std::uint64_t bytes = 0;
  extension<ap_free_memory_extension>(AP_FREE_MEMORY)->free_memory(context, &bytes, &error);
  EXPECT_EQ(bytes, 42U);
  EXPECT_EQ(table.extension(AP_IMPORT), nullptr);
  EXPECT_EQ(table.extension("trim/2"), nullptr);
}

TEST_F(PluginTableTest, EveryExceptionBecomesAStatusAndAMessage) {
  struct Case {
    std::function<void()> thrower;
    ap_status status;
    std::string message;
  };
  const std::vector<Case> cases{
      {[] { throw Error(ErrorCode::device_lost, "gone"); }, AP_DEVICE_LOST, "gone"},
      {[] { throw Error(ErrorCode::too_large, "big"); }, AP_INVALID, "big"},
      {[] { throw Error(ErrorCode::interrupted, "stop"); }, AP_FAILED, "stop"},
      {[] { throw std::bad_alloc(); }, AP_OUT_OF_MEMORY, "out of host memory"},
      {[] { throw std::logic_error(std::string(5000, 'x')); }, AP_FAILED, std::string(1023, 'x')},
      {[] { throw 7; }, AP_FAILED, "unknown exception"},
  };
  char byte = 0;
  const ap_arguments arguments{};
  const std::vector<std::function<ap_status()>> calls{
      [&] { return table.open(&options, &context, &error); },
      [&] { return table.alloc(context, 8, &buffer, &error); },
      [&] { return table.write(context, buffer, 0, &byte, 1, &error); },
      [&] { return table.read(context, buffer, 0, &byte, 1, &error); },
      [&] { return table.prepare(context, &map, &plan, &sizes, &error); },
      [&] { return table.run(context, plan, &arguments, &error); },
      [&] { return table.sync(context, &error); },
      [&] { return extension<ap_trim_extension>(AP_TRIM)->trim(context, &error); },
  };
  for (const auto& call : calls) {
    for (const auto& [thrower, status, message] : cases) {
      fault = thrower;
      EXPECT_EQ(call(), status) << message;
      EXPECT_EQ(error.message, message);
    }
  }
}

}  // namespace
}  // namespace arrayport::sdk
