#include "text/embedded.hpp"

#include "arrayport/error.hpp"

namespace arrayport::kernels {

std::span<const SourceFile> source_files() {
  static constexpr SourceFile files[] = {
#include "embedded.inc"
  };
  return files;
}

std::string_view source_file(std::string_view path) {
  for (const SourceFile& file : source_files()) {
    if (file.path == path) return file.text;
  }
  throw Error(ErrorCode::failed, "there is no kernel source ", path);
}

}  // namespace arrayport::kernels
