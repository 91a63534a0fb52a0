// The values of settings, as people type them in a file, a variable or a command.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "arrayport/config.hpp"
#include "json.hpp"

namespace arrayport::loader {

struct Typed {
  std::string text;
  std::string place;  // "ARRAYPORT_FALLBACK" or "config.json: providers[1]"
};

Typed typed(const Json& string);
// A variable that is blank counts as not set.
std::optional<Typed> variable(const char* name);

// Each parser forgives stray spaces, and case outside paths. It throws `bad_config`.
std::string parse_provider_name(const Typed& value);
ProviderChoice parse_provider_choice(const Typed& value);
FallbackPolicy parse_fallback_policy(const Typed& value);
// "1048576", "512MiB" or "1.5 GB".
std::uint64_t parse_byte_size(const Typed& value);
// Absolute: `~` is the home folder, and a relative path starts at `base`.
std::filesystem::path parse_path(const Typed& value, const std::filesystem::path& base);

std::optional<std::filesystem::path> home_folder();

}  // namespace arrayport::loader
