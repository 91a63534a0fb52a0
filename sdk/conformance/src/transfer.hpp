// The simplest work that a plugin can do, for the rules that are about something else.
#pragma once

#include <functional>
#include <vector>

#include "kit.hpp"

namespace arrayport::conformance {

// Its output is the elements of its input, or their fold.
class Transfer {
 public:
  // A copy, in the narrowest numeric type that the device has.
  explicit Transfer(Device& device);
  Transfer(Device& device, ElementType type, unsigned opcode);

  using Use = std::function<void(ap_plan*, const ap_arguments&)>;
  // Of `size` bytes that lie side by side.
  void with_arguments(ap_buffer* input, ap_buffer* output, std::uint64_t size,
                      const Use& use) const;
  void run(ap_buffer* input, ap_buffer* output, std::uint64_t size) const;
  void run(const std::vector<std::uint64_t>& extents, const ap_operand& input,
           const ap_operand& output) const;

  std::uint64_t element_size() const { return size_of(type_); }

 private:
  void with_arguments(const std::vector<std::uint64_t>& extents, const ap_operand& input,
                      const ap_operand& output, const Use& use) const;

  Device& device_;
  ElementType type_;
  bool folds_;
  Owned<ap_plan> plan_;
};

}  // namespace arrayport::conformance
