#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>

#include "arrayport/sdk/program_builder.hpp"
#include "device/launch.hpp"
#include "strided.hpp"

namespace arrayport::graph {

// A program with its index space and its arguments, as it is being written.
class Kernel {
 public:
  // Accesses are kept here, so that a split of the space reaches all of them.
  using AccessId = std::uint32_t;

  // Covers a box of a space whose first `reduced_rank` axes are folded.
  Kernel(Extents extents, std::size_t reduced_rank, const Box& box);

  const Extents& extents() const { return extents_; }
  std::size_t reduced_rank() const { return reduced_rank_; }
  ap_program program() const { return code_.program(); }
  bool has_flag() const { return flag_slot_.has_value(); }

  const Box& box() const { return box_; }

  const Access& operator[](AccessId access) const { return accesses_[access]; }
  // The kernel's part of an access over the whole space.
  AccessId part_of(Access access);
  // Element 0 everywhere.
  AccessId still() { return intern({0, Strides(extents_.size(), 0)}); }
  // Where `access` leads through `map`, if some splitting of the space makes that strided.
  std::optional<AccessId> through(AccessId access, const Strided& map);

  sdk::Value add(unsigned opcode, ElementType type, std::initializer_list<sdk::Value> args) {
    return code_.add(opcode, type, args);
  }
  sdk::Value scalar(ElementType type, ap_scalar value);
  // An instruction on a new operand, whose positions are `shift` past those of `access`.
  sdk::Value with_operand(unsigned opcode, ElementType type, std::initializer_list<sdk::Value> args,
                          device::Data* data, AccessId access, std::int64_t shift = 0);
  sdk::Value gather(ElementType type, sdk::Value index, device::Data* data, std::int64_t offset,
                    Extent length);
  void flag(sdk::Value condition);

  // `flag` is needed if the kernel has one.
  void launch(device::Devices& devices, device::Data* flag) const;

 private:
  struct Binding {
    device::Data* data;
    AccessId access;
    std::int64_t shift;
    Extent length;
  };

  AccessId intern(Access access);
  template <class Step>
  void refine(const Step& step);

  Extents extents_;
  std::size_t reduced_rank_;
  Box box_;
  sdk::ProgramBuilder code_;
  boost::container::small_vector<Access, 4> accesses_;
  boost::container::small_vector<Binding, 8> bindings_;
  boost::container::small_vector<ap_scalar, 16> scalars_;
  std::optional<unsigned> flag_slot_;
};

}  // namespace arrayport::graph
