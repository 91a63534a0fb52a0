// Listing devices starts a vendor's driver, which may crash. So a child process goes first.
#pragma once

#include <string>

namespace arrayport::loader {

struct Probe {
  std::string crash;  // what ended the child, if it did not finish
  bool may_have_gpu = true;
};

// Finds nothing wrong if the library is loaded already, or if no child can be started.
Probe probe(const std::string& library);

}  // namespace arrayport::loader
