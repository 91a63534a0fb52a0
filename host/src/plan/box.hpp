#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "arrayport/sdk/checked_size.hpp"
#include "strided.hpp"

namespace arrayport::plan {

using AccessId = std::uint32_t;

// The index space of one launch, and each way in which that launch steps through an array. They are
// kept together because splitting or narrowing an axis changes all of them.
//
// An access may be *partial*: it means something only in a window of the box, such as the points on
// one side of a concatenation. Elsewhere its positions may lie outside the array.
class Box {
 public:
  using Halves = std::pair<Narrowing, Narrowing>;

  // The first `reduced_rank` axes are reduced.
  Box(Extents extents, std::size_t reduced_rank);

  const Extents& extents() const { return extents_; }
  std::size_t reduced_rank() const { return reduced_rank_; }
  Extent points() const;

  const Access& operator[](AccessId access) const { return accesses_[access].access; }
  AccessId add(Access access) { return add({std::move(access), {}}); }
  // Element 0 everywhere.
  static constexpr AccessId still = 0;

  bool is_partial(AccessId access) const { return !accesses_[access].window.empty(); }
  bool has_partial_access() const;
  // The access, for just that part of its window.
  AccessId within(AccessId access, const Narrowing& part);
  // Its lowest and highest positions, in its window.
  sdk::Reach reach(AccessId access) const;

  // Where `access` leads through `map`, if some splitting of the axes makes that strided.
  std::optional<AccessId> through(AccessId access, const Strided& map);

  // Whether the access reaches positions both below `seam` and from it on.
  bool crosses(AccessId access, std::int64_t seam) const;
  // Those two parts, in that order, if it moves along just one axis.
  std::optional<Halves> halves(AccessId access, std::int64_t seam) const;
  // For a kept axis of a box with no partial access.
  void narrow(const Narrowing& narrowing);

  // Whether these accesses together reach each of `count` positions exactly once.
  bool is_tiled_by(std::span<const AccessId> accesses, Extent count) const;

 private:
  struct Span {
    Extent first;
    Extent count;

    bool operator==(const Span&) const = default;
  };
  struct Entry {
    Access access;
    std::vector<Span> window;  // by axis; empty for the whole box

    bool operator==(const Entry&) const = default;
  };

  AccessId add(Entry entry);
  // The window as a space of its own, with the access from its first point.
  Strided in_window(AccessId access) const;
  bool split(const Split& split);

  Extents extents_;
  std::size_t reduced_rank_;
  boost::container::small_vector<Entry, 4> accesses_;
};

}  // namespace arrayport::plan
