// A plugin's code: loading it, and asking it for its devices. Both throw one line with the cause.
#pragma once

#include <string>
#include <vector>

#include "loader/registry.hpp"

namespace arrayport::loader {

// `library` is absolute. The table is whole, and lives as long as the process.
const ap_provider& load_plugin(const std::string& library, const ap_host& services);

// At least one.
std::vector<FoundDevice> describe_devices(const ap_provider& table, const std::string& provider);

}  // namespace arrayport::loader
