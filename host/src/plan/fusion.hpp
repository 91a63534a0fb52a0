// The kernels of a tape while they grow, from their outputs towards their inputs. This is how a
// value is fused; partition.cpp decides whether.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "plan/kernel.hpp"

namespace arrayport::plan {

// Kernels are numbered in the order that they are made, which is the reverse of the order that they
// run in.
using KernelId = std::int32_t;
inline constexpr KernelId no_kernel = -1;

struct UseRef {
  KernelId kernel;
  std::uint32_t piece;
  UseId use;

  auto operator<=>(const UseRef&) const = default;  // NOLINT(modernize-use-nullptr)
};

class Fusion {
 public:
  Fusion(const Tape& tape, std::span<const Estimate> estimates, const Target& target);

  KernelId add(Kernel kernel);
  KernelId kernel_count() const { return static_cast<KernelId>(kernels_.size()); }
  Kernel& operator[](KernelId kernel) { return kernels_[kernel]; }
  Piece& piece_of(const UseRef& ref) { return kernels_[ref.kernel].pieces[ref.piece]; }
  Use& use_of(const UseRef& ref) { return piece_of(ref).uses[ref.use]; }

  // Finds or adds a use in a kernel's first piece, or in the piece of another use.
  UseId use(KernelId kernel, ValueId value, AccessId access) {
    return use({kernel, 0, 0}, value, access);
  }
  UseId use(const UseRef& beside, ValueId value, AccessId access);
  // In the order of their kernels and pieces. Those of one kernel, if it is given.
  std::vector<UseRef> uses_of(ValueId value, KernelId kernel = no_kernel) const;

  // Whether the device has room for the largest value several times over.
  bool all_values_fit() const { return all_values_fit_; }
  // The most that computing one use of a value adds to a piece.
  Size growth_of(const Value& value) const;

  // Has the uses of a value, in all kernels or in one, computed where they stand. Returns false if
  // that is impossible, or takes more launches than it saves; they then stay loads.
  bool fuse(ValueId id, KernelId kernel = no_kernel);

  // In the order that they run in.
  std::vector<Kernel> finish() &&;

 private:
  // The access to each input that a use needs, if it needs that input.
  struct Reads {
    std::array<std::optional<AccessId>, 3> inputs{};
    std::optional<AccessId> along{};  // for a choice
  };

  bool has_room(const Value& value, std::span<const UseRef> uses);

  std::optional<AccessId> crossing(const Value& value, const UseRef& ref);
  bool is_choice_cheaper(const Value& value, const UseRef& ref);
  std::optional<Box::Halves> halves_to_cut(const Value& value, const UseRef& ref);
  void cut(const UseRef& at, const Box::Halves& halves);

  bool compute_all(const Value& value, std::span<const UseRef> uses);
  std::optional<Reads> reads_of(const Value& value, const UseRef& ref);
  std::optional<Reads> reads_of_sides(const Value& value, const UseRef& ref);
  void compute(const Value& value, const UseRef& ref, const Reads& reads);

  const Tape& tape_;
  std::span<const Estimate> estimates_;
  const Target& target_;
  bool all_values_fit_;
  std::vector<Kernel> kernels_;
  std::vector<boost::container::small_vector<UseRef, 2>> uses_;  // by value
};

}  // namespace arrayport::plan
