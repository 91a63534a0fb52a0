// The files under `source/`, which the build embeds.
#pragma once

#include <span>
#include <string_view>

namespace arrayport::kernels {

struct SourceFile {
  std::string_view path;
  std::string_view text;
};

std::span<const SourceFile> source_files();
std::string_view source_file(std::string_view path);

}  // namespace arrayport::kernels
