#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <optional>

#include "assembler/vector_code.hpp"
#include "program/listing.hpp"

namespace arrayport::cpu {

// Turns consecutive nodes into vector code that gives the bits that their kernels give.
class Translation {
 public:
  explicit Translation(const std::vector<PlaneInfo>& planes) : planes_(&planes) {}

  // Whether the node has a translation, in the real type of those before it. If so, it is added.
  bool add(const Node& node);

  bool writes(PlaneId plane) const { return written_.contains(plane); }

  // Nothing, if every node was logical.
  std::optional<VectorCode> finish(const std::function<bool(PlaneId)>& is_read_later) const;

 private:
  using Value = VectorOp::Value;
  using Values = std::vector<Value>;

  Values translate(const Form& form, const Values& in);
  std::optional<Value> of_reals(const Form& form, Value a, Value b);
  std::optional<Value> of_logicals(const Form& form, Value a, Value b);
  Values complex_square(Value a, Value b);

  Value read(PlaneId plane);
  Value emit(VectorOp::Code code, std::initializer_list<Value> args, std::uint64_t detail = 0);
  Value constant(double value);
  Value compare(VectorOp::Comparison how, Value a, Value b);
  Value select(Value condition, Value a, Value b);
  Value magnitude(Value a);

  const std::vector<PlaneInfo>* planes_;
  std::int64_t lane_bytes_ = 0;
  std::vector<VectorOp> operations_;  // a load's `detail` is still its plane
  std::map<PlaneId, Value> written_;
};

}  // namespace arrayport::cpu
