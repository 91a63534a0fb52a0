#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "arrayport/provider.h"

namespace arrayport {

enum class FallbackPolicy : std::uint8_t { allow, warn, error };

// "cuda", "opencl:1" or "cuda:0,1,2".
struct ProviderChoice {
  std::string provider;
  std::vector<std::uint32_t> devices;  // empty for the provider's best

  bool operator==(const ProviderChoice&) const = default;
};

struct Config {
  // In order of preference. If empty, a GPU that has f64 wins, and then the CPU provider.
  std::vector<ProviderChoice> providers;
  FallbackPolicy fallback = FallbackPolicy::allow;
  std::optional<std::uint64_t> memory_limit;   // bytes per device
  std::vector<std::string> plugin_paths;       // searched before the installed plugins
  std::string cache_dir;                       // empty for no kernel cache on disk
  std::map<std::string, std::string> options;  // a JSON object per provider
  std::map<std::string, std::string> origins;  // per key, the file or variable that set it
};

// The user's settings: the config file, overridden by variables. Throws `bad_config`.
AP_EXPORT Config load_config();

}  // namespace arrayport
