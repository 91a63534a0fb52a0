#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "arrayport/sdk/checked_size.hpp"

namespace arrayport::sdk {

// The most scratch memory that work on a group of devices takes, in bytes.
class GroupWorkspace {
 public:
  template <std::integral Size>
  GroupWorkspace(std::size_t group_size, std::span<const Size> device_bytes, Size host_bytes)
      : host_bytes_(checked("host staging", host_bytes)) {
    check_length_equal("workspace sizes of the group", group_size, device_bytes.size());
    for (const Size bytes : device_bytes) device_bytes_.push_back(checked("a device", bytes));
  }

  std::uint64_t device_bytes(std::size_t member) const { return device_bytes_.at(member); }
  std::uint64_t host_bytes() const { return host_bytes_; }

 private:
  static std::uint64_t checked(const char* place, std::integral auto bytes) {
    if (std::cmp_less(bytes, 0) || std::cmp_greater(bytes, max_size)) {
      throw Error(ErrorCode::invalid, "workspace of ", place, ": ", bytes, " bytes is not a size");
    }
    return static_cast<std::uint64_t>(bytes);
  }

  std::vector<std::uint64_t> device_bytes_;
  std::uint64_t host_bytes_;
};

}  // namespace arrayport::sdk
