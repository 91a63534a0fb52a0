#pragma once

#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>
#include <utility>

#include "strided.hpp"

namespace arrayport::plan {

using AccessId = std::uint32_t;

// The index space of one launch, and each way in which that launch walks an array. They are kept
// together because splitting or narrowing an axis changes all of them.
class Box {
 public:
  // The first `reduced_rank` axes are reduced.
  Box(Extents extents, std::size_t reduced_rank);

  const Extents& extents() const { return extents_; }
  std::size_t reduced_rank() const { return reduced_rank_; }
  Extent points() const;

  const Access& operator[](AccessId access) const { return accesses_[access]; }
  AccessId add(Access access);
  // Element 0 everywhere.
  static constexpr AccessId still = 0;

  // Where `access` leads through `map`, if some splitting of the axes makes that strided.
  std::optional<AccessId> through(AccessId access, const Strided& map);

  // Whether the access reaches positions both below `seam` and from it on.
  bool crosses(AccessId access, std::int64_t seam) const;
  // The parts on either side of the seam that it crosses, if just one kept axis takes it there.
  std::optional<std::pair<Narrowing, Narrowing>> halves(AccessId access, std::int64_t seam) const;
  void narrow(const Narrowing& narrowing) { change(narrowing); }

  // Whether these accesses together reach each of `count` positions exactly once.
  bool is_tiled_by(std::span<const AccessId> accesses, Extent count) const;

 private:
  template <class Change>
  void change(const Change& how);

  Extents extents_;
  std::size_t reduced_rank_;
  boost::container::small_vector<Access, 4> accesses_;
};

}  // namespace arrayport::plan
