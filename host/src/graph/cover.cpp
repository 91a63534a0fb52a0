#include "graph/cover.hpp"

#include <algorithm>
#include <unordered_map>

#include "arrayport/sdk/checked_size.hpp"

namespace arrayport::graph {
namespace {

// Past these, storing the joins costs less than launching the boxes.
constexpr std::size_t max_boxes = 128;
constexpr Extent points_per_box = 2048;

}  // namespace

const Fusion* Cover::too_large() const {
  const auto found = std::find_if(fusions_.begin(), fusions_.end(),
                                  [](const Fusion& fusion) { return !fusion.fits(0); });
  return found == fusions_.end() ? nullptr : &*found;
}

void Cover::cut_up(Graph& graph, const Space& space, const Composer& compose) {
  const Extent points = std::max(space.walk.count(), fusions_.back().joined_count());
  const auto most = std::min<std::size_t>(points / points_per_box, max_boxes);
  if (!try_boxes(graph, space, most, compose)) {
    try_boxes(graph, {space.walk, space.reduced_rank, false}, SIZE_MAX, compose);
  }
  if (!is_blocked()) find_repeated_work();
}

// Stops at the first kernel that is blocked. Returns false if it would take more than `most`.
bool Cover::try_boxes(Graph& graph, const Space& space, std::size_t most, const Composer& compose) {
  fusions_.clear();
  for (std::vector<Box> boxes(1); !boxes.empty();) {
    if (fusions_.size() + boxes.size() > most) return false;
    compose(fusions_.emplace_back(graph, space, boxes.back()));
    boxes.pop_back();
    if (is_blocked()) break;
    const std::vector<Box>& halves = fusions_.back().halves();
    if (halves.empty()) continue;
    boxes.insert(boxes.end(), halves.rbegin(), halves.rend());
    fusions_.pop_back();
  }
  return true;
}

// No one kernel sees that the sides of a join each compute the same value.
void Cover::find_repeated_work() {
  std::unordered_map<Node*, Extent> points;
  for (Fusion& fusion : fusions_) {
    const Extent count = sdk::element_count(span_of(fusion.kernel().extents()));
    for (Node* node : fusion.intermediates()) {
      if (node->cost <= cost::cheap || (points[node] += count) <= node->count() * 3 / 2) continue;
      if (repeated_.empty() || node->serial > repeated_[0]->serial) repeated_ = {node};
    }
  }
}

}  // namespace arrayport::graph
