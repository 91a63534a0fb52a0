#pragma once

#include <string>
#include <vector>

namespace arrayport::cuda {

// NVRTC, set up for one GPU.
class Compiler {
 public:
  // Throws `unsupported` if there is no NVRTC that suits the driver and this compute capability.
  explicit Compiler(int capability);

  // Its version and options.
  std::string identity() const;
  // An image for cuModuleLoadData.
  std::string compile(const std::string& source) const;

 private:
  bool knows_the_gpu_;  // if not, the driver finishes the job from PTX
  std::vector<std::string> options_;
};

}  // namespace arrayport::cuda
