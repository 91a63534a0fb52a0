// Octave values as bytes, on their way between ranks.
#pragma once

#include <octave/octave-config.h>
#include <octave/ov.h>

#include <array>
#include <cstdint>
#include <functional>

#include "arrayport/element_type.hpp"

namespace arrayport::binding {

// What a rank needs to know before it takes a value. It travels as it lies in memory.
struct Label {
  static constexpr int most_dimensions = 64;

  std::array<char, 64> class_name{};
  int rank = 2;
  std::array<std::int64_t, most_dimensions> extents{};
  ElementType type = ElementType::u8;
  bool is_array = false;  // otherwise the bytes are in Octave's binary format
  bool is_on_device = false;
  std::uint64_t bytes = 0;

  dim_vector dims() const;
};

class Payload {
 public:
  Payload() = default;
  // Computes a gpuArray, and so raises its deferred errors.
  explicit Payload(const octave_value& value);

  const Label& label() const { return label_; }
  // The bytes are in CUDA memory if both the value and the job's MPI allow that.
  void read(const std::function<void(const void*)>& use) const;

 private:
  Label label_;
  octave_value elements_ = Matrix();
};

// The value whose bytes `fill` writes.
octave_value unpack(const Label& label, const std::function<void(void*)>& fill);

}  // namespace arrayport::binding
