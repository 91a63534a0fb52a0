#pragma once

#include <cstdint>
#include <functional>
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

  // Calls `select` with each choice in turn until it does not throw: the config's choices, or else
  // each GPU with f64 and then the CPU. Ranks on one machine start from different devices. Returns
  // the GPUs that were passed over, each with its reason and remedy; usually nothing. Throws if no
  // choice is left, and `bad_config` for a misspelt provider or a bad option.
  std::string choose(const std::function<void(const ProviderChoice&)>& select);

  // The choice's first device. Throws, saying why, if the provider or a device cannot be had.
  FoundDevice find(const ProviderChoice& choice);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace arrayport::loader
