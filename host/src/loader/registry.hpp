#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "arrayport/config.hpp"
#include "arrayport/device_info.hpp"
#include "arrayport/provider.h"

namespace arrayport::loader {

// A device of a loaded plugin. Plugins are never unloaded, so the table stays valid.
struct FoundDevice {
  const ap_provider* table;  // whole: what an older, shorter table lacks is null
  DeviceInfo info;
  std::uint32_t max_operands;
  std::uint32_t max_scalars;
};

// The plugins that a config can reach. Each is loaded when it is first asked about.
class Registry {
 public:
  // `services` lives as long as the process.
  Registry(const Config& config, const ap_host& services);
  ~Registry();

  // Adds the plugin of this manifest, in place of any other of its name, and returns that name.
  std::string add(const std::string& manifest);

  // Loads every plugin. Highest priority first, then whatever is broken.
  std::vector<ProviderReport> reports();

  // The choices to try, best first: the config's, or else the GPUs with f64 of the first provider
  // that has any, and then the CPU. Throws `bad_config` if the config misspells a provider.
  std::vector<ProviderChoice> preferences();

  // The choice's first device. Throws, saying why, if the provider or a device cannot be had.
  FoundDevice find(const ProviderChoice& choice);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace arrayport::loader
