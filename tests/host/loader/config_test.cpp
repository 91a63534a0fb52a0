#include "arrayport/config.hpp"

#include <gmock/gmock.h>

#include "error_from.hpp"
#include "host/loader/scratch_home.hpp"

namespace arrayport {
namespace {

using testing::StartsWith;
using Choices = std::vector<ProviderChoice>;
using Strings = std::vector<std::string>;
using Texts = std::map<std::string, std::string>;

class ConfigTest : public ScratchHome {
 protected:
  Config load(const std::string& bytes) {
    write("my settings/config.json", bytes);
    set("ARRAYPORT_CONFIG", file);
    return load_config();
  }
  std::string complaint(const std::string& bytes) {
    return error_from(ErrorCode::bad_config, [&] { load(bytes); });
  }

  const std::string file = home + "/my settings/config.json";
};

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST_F(ConfigTest, ReadsEveryKeyAndNotesItsOrigin) {
  const Config config = load(R"({
    "version": 1, "providers": ["cuda:0,2", "opencl:1", "cpu"], "fallback": "warn",
    "memory_limit": "8GiB", "plugin_paths": ["/opt/p"], "cache_dir": "/var/c",
    "options": {"cuda": {"streams": [1, 2]}}})");
  EXPECT_EQ(config.providers, (Choices{{"cuda", {0, 2}}, {"opencl", {1}}, {"cpu", {}}}));
  EXPECT_EQ(config.fallback, FallbackPolicy::warn);
  EXPECT_EQ(config.memory_limit, 8ULL << 30);
  EXPECT_EQ(config.plugin_paths, Strings{"/opt/p"});
  EXPECT_EQ(config.cache_dir, "/var/c");
  EXPECT_EQ(config.options, (Texts{{"cuda", R"({"streams":[1,2]})"}}));
  for (const char* key :
       {"providers", "fallback", "memory_limit", "plugin_paths", "cache_dir", "options"}) {
    EXPECT_EQ(config.origins.at(key), file);
  }
}

TEST_F(ConfigTest, AFileThatSaysNothingLeavesTheDefaults) {
  for (const char* text : {"{}", "", " \r\n", "// later", R"({"providers": null})"}) {
    const Config config = load(text);
    EXPECT_TRUE(config.providers.empty() && config.origins.empty()) << text;
    EXPECT_EQ(config.fallback, FallbackPolicy::allow);
    EXPECT_EQ(config.memory_limit, std::nullopt);
    EXPECT_EQ(config.cache_dir, home + "/.cache/arrayport");
  }
}

TEST_F(ConfigTest, ReadsFilesAsEditorsSaveThem) {
  const std::u16string wide = u"\uFEFF{\"cache_dir\": \"/café 𝛼\"}\r\n";
  for (const std::string& bytes : Strings{
           "\uFEFF{\"cache_dir\": \"/café 𝛼\"}",
           utf16(wide, false),
           utf16(wide, true),
           "// mine\r\n{\r\n  /* here */ \"cache_dir\": \"/café 𝛼\", // why\r\n}\r\n// end",
           "{\"cache_dir\": \" /café 𝛼\u00A0\", \"providers\": [\"cpu\",],}",
       }) {
    EXPECT_EQ(load(bytes).cache_dir, "/café 𝛼") << bytes;
  }
}

TEST_F(ConfigTest, ForgivesCaseAndSpacesInValues) {
  const Config config =
      load(R"({"providers": " CUDA : 0 , 1 ", "fallback": " Error", "options": {"OpenCL": {}}})");
  EXPECT_EQ(config.providers, (Choices{{"cuda", {0, 1}}}));
  EXPECT_EQ(config.fallback, FallbackPolicy::error);
  EXPECT_EQ(config.options, (Texts{{"opencl", "{}"}}));
}

TEST_F(ConfigTest, ReadsSizesInDecimalAndBinaryUnits) {
  for (const auto& [text, bytes] : std::map<std::string, std::uint64_t>{
           {"1048576", 1 << 20},
           {"8e9", 8'000'000'000},
           {"9223372036854775807", INT64_MAX},
           {R"("4096")", 4096},
           {R"("100 bytes")", 100},
           {R"("8 GB")", 8'000'000'000},
           {R"("0.1gb")", 100'000'000},
           {R"(" 512MiB ")", 512 << 20},
           {R"("1.5 GiB")", 3 << 29},
           {R"("2G")", 2ULL << 30},
           {R"("1 TiB")", 1ULL << 40},
       }) {
    EXPECT_EQ(load(R"({"memory_limit": )" + text + "}").memory_limit, bytes) << text;
  }
}

TEST_F(ConfigTest, RefusesWhatIsNotASize) {
  for (const std::string text :
       {"0", "-1", "1e19", "true", "[1]", R"("")", R"("GB")", R"("1,5 GB")", R"("50%")", R"("nan")",
        R"("inf")", R"("9000000 TiB")"}) {
    EXPECT_THAT(complaint(R"({"memory_limit": )" + text + "}"),
                StartsWith(file + ": memory_limit: expected a size"));
  }
}

TEST_F(ConfigTest, PathsStartAtTheFileOrTheHomeFolder) {
  const Config config = load(R"({"plugin_paths": ["p", "../q", "~/r", "~"], "cache_dir": "./c"})");
  EXPECT_EQ(config.plugin_paths,
            (Strings{home + "/my settings/p", home + "/q", home + "/r", home}));
  EXPECT_EQ(config.cache_dir, home + "/my settings/c");
  EXPECT_EQ(load(R"({"cache_dir": ""})").cache_dir, "");
}

TEST_F(ConfigTest, AMistakeNamesTheFileThePlaceAndTheLikelyMeaning) {
  for (const auto& [text, message] : Texts{
           {R"({"provider": []})", R"(: unknown key "provider" (did you mean "providers"?))"},
           {R"({"memoryLimit": 1})",
            R"(: unknown key "memoryLimit" (did you mean "memory_limit"?))"},
           {R"({"colour": 1})", R"(: unknown key "colour" (expected "version", "providers", )"},
           {R"({"fallback": "wran"})",
            R"(: fallback: unknown policy "wran" (did you mean "warn"?))"},
           {R"({"fallback": false})", ": fallback: expected a string, got false"},
           {R"({"providers": ["cpu", 1]})", ": providers[1]: expected a string, got 1"},
           {R"({"providers": ["cuda:"]})", ": providers[0]: expected one provider, such as"},
           {R"({"providers": ["cuda:-1"]})", ": providers[0]: expected one provider, such as"},
           {R"({"providers": ["cuda:0,"]})", ": providers[0]: expected one provider, such as"},
           {R"({"providers": ["a:4294967296"]})", ": providers[0]: expected one provider, such as"},
           {R"({"providers": ["cuda:1,1"]})", R"(: providers[0]: "cuda:1,1" names device 1 twice)"},
           {R"({"providers": {}})", ": providers: expected a list, got an object"},
           {R"({"plugin_paths": [""]})", R"(: plugin_paths[0]: expected a path, got "")"},
           {R"({"cache_dir": "a\u0000b"})", R"(: cache_dir: expected a path, got "a b")"},
           {R"({"cache_dir": "$HOME/c"})",
            R"(: cache_dir: only ~/ is expanded, so write "$HOME/c")"},
           {R"({"options": {"cuda": 3}})", ": options.cuda: expected an object, got 3"},
           {R"({"options": {"a": {}, "A": {}}})", R"(: options: duplicate key "a")"},
           {R"({"version": 2, "new": 1})", ": version: this arrayport reads version 1, not 2"},
           {"[]", ": expected an object, got a list"},
           {"{\n\"fallback\": \"warn\",\n\"fallback\": 1}", R"(:3:10: duplicate key "fallback")"},
           {"{\r\n  \"fallback\": warn\r\n}", R"(:2:15: not valid JSON in UTF-8, at "warn")"},
           {"{} {}", R"(:1:4: not valid JSON in UTF-8, at "{}")"},
           {R"({"providers": [)", ":2:1: the text ends before its JSON value does"},
           {"\xFF\xFE{", ": cannot be read as UTF-16; save it as UTF-8"},
       }) {
    EXPECT_THAT(complaint(text), StartsWith(file + message));
  }
}

TEST_F(ConfigTest, RefusesFilesThatAreTooLargeOrTooDeep) {
  const auto nested = [](std::size_t depth) {
    return R"({"options": {"a": {"b": )" + std::string(depth - 3, '[') +
           std::string(depth - 3, ']') + "}}}";
  };
  EXPECT_EQ(load(nested(32)).options.size(), 1U);
  EXPECT_THAT(complaint(nested(33)), testing::EndsWith(": nested more than 32 levels deep"));
  EXPECT_NO_THROW(load(std::string(1 << 20, ' ')));
  EXPECT_EQ(complaint(std::string((1 << 20) + 1, ' ')), file + ": larger than 1 MiB");
}

TEST_F(ConfigTest, ANamedFileMustBeReadable) {
  for (const auto& [path, message] : Texts{{home + "/none.json", ": No such file or directory"},
                                           {home, ": Is a directory"},
                                           {"/dev/zero", ": larger than 1 MiB"}}) {
    set("ARRAYPORT_CONFIG", path);
    EXPECT_EQ(error_from(ErrorCode::bad_config, load_config), path + message);
  }
}

TEST_F(ConfigTest, LooksInTheXdgFoldersButNeverInTheWorkingDirectory) {
  const std::string usual = write(".config/arrayport/config.json", R"({"fallback": "warn"})");
  const std::string moved = write("xdg/arrayport/config.json", R"({"fallback": "warn"})");
  const std::string named = write("config.json", R"({"fallback": "warn"})");
  const auto file_used = [] { return load_config().origins.at("fallback"); };
  EXPECT_EQ(file_used(), usual);
  set("XDG_CONFIG_HOME", "xdg");
  EXPECT_EQ(file_used(), usual);
  set("XDG_CONFIG_HOME", home + "/xdg");
  EXPECT_EQ(file_used(), moved);
  set("ARRAYPORT_CONFIG", "config.json");
  EXPECT_EQ(file_used(), named);
  set("XDG_CACHE_HOME", "/fast");
  EXPECT_EQ(load_config().cache_dir, "/fast/arrayport");
}

TEST_F(ConfigTest, VariablesOverrideTheFile) {
  set("ARRAYPORT_PROVIDER", "OpenCL:1");
  set("ARRAYPORT_FALLBACK", "error");
  set("ARRAYPORT_MEMORY_LIMIT", "512MiB");
  set("ARRAYPORT_PLUGIN_PATH", ":/a::~/b:");
  set("ARRAYPORT_CACHE_DIR", "kernels");
  const Config config = load(R"({"providers": ["cuda", "cpu"], "fallback": "warn",
    "memory_limit": 1, "plugin_paths": ["/z"], "cache_dir": "/z"})");
  EXPECT_EQ(config.providers, (Choices{{"opencl", {1}}}));
  EXPECT_EQ(config.fallback, FallbackPolicy::error);
  EXPECT_EQ(config.memory_limit, 512 << 20);
  EXPECT_EQ(config.plugin_paths, (Strings{"/a", home + "/b"}));
  EXPECT_EQ(config.cache_dir, home + "/kernels");
  EXPECT_EQ(config.origins, (Texts{{"providers", "ARRAYPORT_PROVIDER"},
                                   {"fallback", "ARRAYPORT_FALLBACK"},
                                   {"memory_limit", "ARRAYPORT_MEMORY_LIMIT"},
                                   {"plugin_paths", "ARRAYPORT_PLUGIN_PATH"},
                                   {"cache_dir", "ARRAYPORT_CACHE_DIR"}}));
}

TEST_F(ConfigTest, ABlankVariableIsNotSetAndABadOneIsNamed) {
  set("ARRAYPORT_PROVIDER", " ");
  EXPECT_EQ(load(R"({"providers": ["cpu"]})").providers, (Choices{{"cpu", {}}}));
  set("ARRAYPORT_PROVIDER", "cuda,cpu");
  EXPECT_THAT(complaint("{}"), StartsWith("ARRAYPORT_PROVIDER: expected one provider"));
}

}  // namespace
}  // namespace arrayport
