#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "arrayport/element_type.hpp"

namespace arrayport {

enum class DeviceKind : std::uint8_t {
  cpu = AP_DEVICE_CPU,
  gpu = AP_DEVICE_GPU,
  other = AP_DEVICE_OTHER,
};

struct DeviceInfo {
  std::string provider;
  std::uint32_t index = 0;  // within the provider
  std::string name;
  std::string architecture;
  DeviceKind kind = DeviceKind::other;
  std::uint64_t memory_bytes = 0;
  std::uint64_t largest_buffer_bytes = 0;
  std::uint32_t compute_units = 0;
  std::uint32_t element_types = 0;  // one bit each
  std::string problem{};            // why it cannot be opened, and the remedy; usually empty
  std::map<std::string, std::string> properties{};  // whatever else its provider tells of it

  bool has(ElementType type) const {
    return (element_types >> static_cast<unsigned>(type) & 1U) != 0;
  }
  // "opencl:1"
  std::string label() const { return provider + ':' + std::to_string(index); }
};

// A plugin that was found, or a manifest that could not be read.
struct ProviderReport {
  std::string name;  // empty if the manifest gave none
  std::string manifest;
  std::vector<DeviceInfo> devices;
  std::string problem;  // why there are no devices
};

}  // namespace arrayport
