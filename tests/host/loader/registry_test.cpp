#include <dlfcn.h>
#include <gmock/gmock.h>

#include "error_from.hpp"
#include "host/loader/scratch_home.hpp"
#include "loader/manifest.hpp"
#include "loader/registry.hpp"

namespace arrayport::loader {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;
using Choices = std::vector<ProviderChoice>;
using Texts = std::map<std::string, std::string>;

constexpr ap_host services{sizeof(ap_host), AP_CONTRACT_VERSION, nullptr, nullptr, nullptr,
                           nullptr};

class RegistryTest : public ScratchHome {
 protected:
  RegistryTest() { config.plugin_paths = {home + "/plugins"}; }

  // Each provider gets its own copy of a fixture, so that a test can tell whether it was loaded.
  std::string install(const std::string& name, const std::string& flavour, int priority = 0,
                      const std::string& folder = "plugins") {
    std::string manifest =
        write(folder + '/' + name + ".json",
              R"({"contract_version": 1, "name": ")" + name + R"(", "library": ")" + name +
                  R"(.so", "priority": )" + std::to_string(priority) + "}");
    fs::copy_file(FIXTURES "/" + flavour + ".so", library(name, folder));
    return manifest;
  }
  std::string library(const std::string& name, const std::string& folder = "plugins") const {
    return home + '/' + folder + '/' + name + ".so";
  }
  bool is_loaded(const std::string& name) const {
    return dlopen(library(name).c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr;
  }

  Registry registry() const { return {config, services}; }
  // Every choice that is tried, if none can be opened.
  Choices choices_tried() const {
    Choices tried;
    const auto refuse = [&](const ProviderChoice& choice) {
      tried.push_back(choice);
      throw Error(ErrorCode::failed, "refused");
    };
    error_from(ErrorCode::failed, [&] { registry().choose(refuse); });
    return tried;
  }
  std::string passed_over() const {
    return registry().choose([](const ProviderChoice&) {});
  }
  std::string refusal(const ProviderChoice& choice) const {
    return error_from(ErrorCode::unsupported, [&] { registry().find(choice); });
  }
  std::string problem_of(const std::string& manifest) const {
    for (const ProviderReport& report : registry().reports()) {
      if (report.manifest == manifest) return report.problem;
    }
    return "not reported";
  }

  Config config;
};

TEST_F(RegistryTest, DescribesADeviceWhoseTableOutlivesTheRegistry) {
  install("toy", "sound");
  const auto [table, info, max_operands, max_scalars] = registry().find({"toy", {1}});
  EXPECT_EQ(info.label(), "toy:1");
  EXPECT_EQ(info.name, "Fixture");
  EXPECT_EQ(info.architecture, std::string(32, 'x'));
  EXPECT_EQ(info.kind, DeviceKind::gpu);
  EXPECT_EQ(std::tuple(info.memory_bytes, info.largest_buffer_bytes, info.compute_units),
            std::tuple(4096U, 1024U, 3U));
  EXPECT_TRUE(info.has(ElementType::f32) && !info.has(ElementType::f64));
  EXPECT_EQ(std::pair(max_operands, max_scalars), std::pair(32U, 128U));
  EXPECT_EQ(info.properties, (Texts{{"clock_khz", "5"}, {"note", "a=b"}}));

  ap_device_info raw{};
  EXPECT_EQ(table->describe(0, &raw, nullptr), AP_OK);
}

TEST_F(RegistryTest, AProvidersBestDeviceIsItsFirstGpuWithF64) {
  install("toy", "sound");
  EXPECT_EQ(registry().find({"toy", {}}).info.index, 2U);
}

TEST_F(RegistryTest, LoadsOlderAndNewerTables) {
  install("old", "short_table");
  install("new", "newer_table");
  const FoundDevice old = registry().find({"old", {}});
  EXPECT_TRUE(old.table->sync != nullptr && old.table->extension == nullptr);
  EXPECT_EQ(std::pair(old.max_operands, old.max_scalars), std::pair(16U, 64U));
  EXPECT_TRUE(registry().find({"new", {}}).table->extension != nullptr);
}

TEST_F(RegistryTest, WithNoChoiceGpusWithF64ComeFirstAndNoMoreIsLoaded) {
  install("absent", "no_device", 9);
  install("emulator", "cpu_only", 8);
  install("fast", "sound", 7);
  install("another", "sound", 6);
  install("cpu", "cpu_only", 10);
  EXPECT_EQ(passed_over(), "");
  EXPECT_TRUE(is_loaded("fast"));
  for (const char* name : {"absent", "emulator", "another", "cpu"})
    EXPECT_FALSE(is_loaded(name)) << name;
  EXPECT_EQ(
      choices_tried(),
      (Choices{{"fast", {2}}, {"fast", {3}}, {"another", {2}}, {"another", {3}}, {"cpu", {}}}));
}

TEST_F(RegistryTest, ConfiguredChoicesStandAlone) {
  install("opencl", "sound");
  install("cpu", "cpu_only");
  config.providers = {{"cuda", {}}, {"opencl", {1}}};
  EXPECT_EQ(choices_tried(), (Choices{{"opencl", {1}}}));
  EXPECT_EQ(passed_over(), "");
}

TEST_F(RegistryTest, AGpuThatDoesNotOpenIsPassedOverAndListedWithTheReason) {
  install("toy", "sound");
  Registry plugins = registry();
  const auto select = [](const ProviderChoice& choice) {
    if (choice.devices.at(0) == 2) throw Error(ErrorCode::failed, "toy:2: it is busy");
  };
  EXPECT_EQ(plugins.choose(select), "toy:2 (Fixture): it is busy");
  EXPECT_EQ(plugins.reports().at(0).devices.at(2).problem, "it is busy");
  EXPECT_EQ(plugins.find({"toy", {}}).info.index, 3U);
}

TEST_F(RegistryTest, ADriverThatFailsOrCrashesIsPassedOver) {
  install("cpu", "cpu_only");
  for (const auto& [flavour, cause] : Texts{{"crashing", "its driver crashed while listing"},
                                            {"exiting", "its driver crashed while listing"},
                                            {"broken_driver", "the driver is missing"}}) {
    const std::string manifest = install(flavour, flavour);
    EXPECT_THAT(passed_over(), StartsWith(std::string(flavour).append(": ").append(cause)));
    EXPECT_THAT(problem_of(manifest), StartsWith(cause));
    fs::remove(manifest);
  }
}

TEST_F(RegistryTest, TheRanksOfEachLauncherTakeTheGpusInTurn) {
  install("toy", "sound");
  const auto first_gpu = [&](const Texts& variables) {
    for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
    const Choices tried = choices_tried();
    for (const auto& [name, value] : variables) unsetenv(name.c_str());
    return tried.at(0).devices.at(0);
  };
  for (const Choices& configured : {Choices{}, Choices{{"toy", {}}}, Choices{{"toy", {2, 3}}}}) {
    config.providers = configured;
    EXPECT_EQ(first_gpu({{"OMPI_COMM_WORLD_LOCAL_RANK", "1"}}), 3U);
    EXPECT_EQ(first_gpu({{"MPI_LOCALRANKID", "3"}, {"SLURM_LOCALID", "0"}}), 3U);
    EXPECT_EQ(first_gpu({{"SLURM_LOCALID", "1"}, {"SLURM_STEP_NUM_TASKS", "4"}}), 3U);
    EXPECT_EQ(first_gpu({{"SLURM_LOCALID", "2"}, {"SLURM_STEP_NUM_TASKS", "4"}}), 2U);
  }
}

TEST_F(RegistryTest, AMisspelledProviderIsAnErrorThatNamesItsOrigin) {
  install("cuda", "sound");
  const auto complaint = [&] { return error_from(ErrorCode::bad_config, [&] { passed_over(); }); };
  config.origins = {{"providers", "a.json"}, {"options", "b.json"}};
  config.providers = {{"cdua", {}}, {"cpu", {}}};
  EXPECT_EQ(complaint(), R"(a.json: unknown provider "cdua" (did you mean "cuda"?))");
  config.options = {{"cudda", "{}"}};
  EXPECT_EQ(complaint(), R"(b.json: unknown provider "cudda" (did you mean "cuda"?))");
}

TEST_F(RegistryTest, SaysWhyAChoiceCannotBeHad) {
  install("absent", "no_device");
  install("toy", "sound");
  EXPECT_EQ(refusal({"absent", {}}), "absent: the driver is missing");
  EXPECT_EQ(refusal({"toy", {0, 4}}), "toy: there is no device 4; the last is toy:3");
  EXPECT_THAT(refusal({"metal", {}}),
              StartsWith(R"(unknown provider "metal" (expected "absent" or "toy"))"));
}

TEST_F(RegistryTest, ABrokenLibraryGetsOneLineAndSparesTheOthers) {
  install("toy", "sound", -1);
  for (const auto& [flavour, cause] : Texts{
           {"too_short", "its table has no function `sync`"},
           {"null_function", "its table has no function `run`"},
           {"no_table", "arrayport_provider returned no table"},
           {"no_entry", "it does not export arrayport_provider"},
           {"wrong_version", "it was built for contract version 2, but this host has version 1"},
           {"undefined_symbol", "undefined symbol: vendor_start"},
           {"lost_dependency",
            "it needs libfixture_vendor.so: cannot open shared object file: "
            "No such file or directory"},
       }) {
    EXPECT_EQ(problem_of(install(flavour, flavour)), library(flavour) + ": " + cause);
  }
  EXPECT_EQ(problem_of(install("endless", "endless")), "it describes more than 1024 devices");
  EXPECT_EQ(problem_of(install("few", "few_operands")),
            "device 0 has max_operands 4, but the contract requires 16");

  const std::string manifest = install("gone", "sound");
  write("plugins/gone.so", std::string(100, 'x'));
  EXPECT_EQ(problem_of(manifest), library("gone") + ": invalid ELF header");
  fs::remove(library("gone"));
  EXPECT_EQ(problem_of(manifest),
            library("gone") + ": cannot open shared object file: No such file or directory");
  EXPECT_EQ(choices_tried().front(), (ProviderChoice{"toy", {2}}));
}

TEST_F(RegistryTest, ABrokenManifestGetsOneLineAndSparesTheOthers) {
  install("toy", "sound");
  for (const auto& [text, cause] : Texts{
           {R"({"name": "a", "library": "a.so"})", R"(: missing key "contract_version")"},
           {R"({"contract_version": 1, "name": "a"})", R"(: missing key "library")"},
           {R"({"contract_version": 1, "libary": "a.so"})",
            R"(: unknown key "libary" (did you mean "library"?))"},
           {R"({"contract_version": 1, "name": "a:1"})",
            R"(: name: expected a name of letters, digits, _ and -, got "a:1")"},
           {R"({"contract_version": 2, "new": 1})",
            ": the plugin is for contract version 2, but this host has version 1"},
           {"name = a", R"(:1:1: not valid JSON in UTF-8, at "name = a")"},
       }) {
    const std::string manifest = write("plugins/broken.json", text);
    EXPECT_EQ(problem_of(manifest), manifest + cause);
    EXPECT_EQ(refusal({"broken", {}}), "broken: " + problem_of(manifest));
    EXPECT_EQ(registry().reports().front().devices.size(), 4U);
  }
}

TEST_F(RegistryTest, TheFirstFolderKeepsADuplicateName) {
  const std::string first = install("toy", "cpu_only");
  const std::string second = install("toy", "sound", 9, "more");
  config.plugin_paths = {home + "/plugins", home + "/more/../plugins", home + "/more"};
  EXPECT_EQ(problem_of(first), "");
  EXPECT_EQ(problem_of(second), second + R"(: the name "toy" is taken by )" + first);
  EXPECT_EQ(registry().find({"toy", {}}).info.kind, DeviceKind::cpu);
}

TEST_F(RegistryTest, AMissingFolderIsReported) {
  EXPECT_EQ(problem_of(home + "/plugins"),
            home + "/plugins: cannot list plugins: No such file or directory");
}

TEST_F(RegistryTest, IgnoresHiddenFilesAndTheWorkingDirectory) {
  install("toy", "sound", 0, ".");
  EXPECT_EQ(problem_of(write("plugins/._toy.json", "junk")), "not reported");
  EXPECT_THAT(refusal({"toy", {}}), HasSubstr("unknown provider"));
}

TEST_F(RegistryTest, AManifestGivenByPathTakesOverItsName) {
  install("toy", "cpu_only");
  install("toy", "sound", 0, "draft");
  Registry plugins = registry();
  EXPECT_EQ(plugins.add("draft/toy.json"), "toy");
  EXPECT_EQ(plugins.find({"toy", {}}).info.kind, DeviceKind::gpu);
  EXPECT_EQ(error_from(ErrorCode::bad_config, [&] { plugins.add("none.json"); }),
            home + "/none.json: No such file or directory");
}

TEST_F(RegistryTest, AProgramFindsItsPluginsInTheLibFolderBesideItsOwn) {
  EXPECT_EQ(installed_plugin_folder(), fs::canonical(FIXTURES "/..") / "lib/arrayport/plugins");
}

}  // namespace
}  // namespace arrayport::loader
