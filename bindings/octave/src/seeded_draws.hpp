#pragma once

#include <octave/octave-config.h>
#include <octave/uint32NDArray.h>

#include <map>
#include <optional>
#include <string>

namespace arrayport::binding {

// While this lives, Octave's generators are seeded from the device's stream. So a function that
// draws obeys `gpurng` whether or not it compiles, and leaves Octave's own streams where they were.
class DeviceSeededDraws {
 public:
  DeviceSeededDraws();
  DeviceSeededDraws(const DeviceSeededDraws&) = delete;
  DeviceSeededDraws& operator=(const DeviceSeededDraws&) = delete;
  ~DeviceSeededDraws();

 private:
  std::map<std::string, uint32NDArray> states_;  // by distribution
  std::optional<double> old_seed_;               // if rand('seed', x) has chosen the old generators
};

}  // namespace arrayport::binding
