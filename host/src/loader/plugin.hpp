// A plugin's code: loading it, and asking it for its devices. Each throws one line with the cause.
#pragma once

#include <string>
#include <vector>

#include "loader/registry.hpp"

namespace arrayport::loader {

// The dynamic linker maps a library that was only partly copied, and then dies of SIGBUS.
void check_not_cut_short(const std::string& library);

// `library` is absolute. The table is whole, and lives as long as the process.
const ap_provider& load_plugin(const std::string& library, const ap_host& services);

// At least one. Throws `device_lost` if there is a GPU whose driver does not work.
std::vector<FoundDevice> describe_devices(const ap_provider& table, const std::string& provider);

}  // namespace arrayport::loader
