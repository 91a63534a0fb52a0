#pragma once

#include <filesystem>

#include "json.hpp"

namespace arrayport::loader {

// Reads a config file or a manifest, as editors save them. Throws `bad_config`, naming the file.
Json read_json_file(const std::filesystem::path& file);

}  // namespace arrayport::loader
