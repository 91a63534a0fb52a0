// What can be known of a plugin without loading its code.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace arrayport::loader {

struct Manifest {
  std::string name;
  std::filesystem::path library;  // absolute
  std::int64_t priority = 0;
};

// `file` is absolute. Throws `bad_config`, also for a contract version that this host lacks.
Manifest read_manifest(const std::filesystem::path& file);

// The manifests in a folder, by name. Throws `bad_config` if the folder cannot be read.
std::vector<std::filesystem::path> manifests_in(const std::filesystem::path& folder);

// Where the plugins that came with this copy of arrayport are.
std::filesystem::path installed_plugin_folder();

}  // namespace arrayport::loader
