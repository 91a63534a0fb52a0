#pragma once

#include <functional>

#include "graph/fusion.hpp"

namespace arrayport::graph {

// The kernels that together cover an index space: one, or one for each box between the seams of the
// joins that it reads. They are of use only if nothing has to be stored first.
class Cover {
 public:
  // `compose` writes one kernel, and may be asked to many times.
  template <class Compose>
  Cover(Graph& graph, const Space& space, const Compose& compose) {
    compose(fusions_.emplace_back(graph, space));
    if (!is_blocked() && !fusions_.back().halves().empty()) cut_up(graph, space, compose);
  }

  std::span<Fusion> fusions() { return {fusions_.data(), fusions_.size()}; }

  bool met_refuted() const { return fusions_.back().met_refuted(); }
  const Nodes& prerequisites() const {
    return repeated_.empty() ? fusions_.back().prerequisites() : repeated_;
  }
  // A kernel that passes the device's limits, if there is one.
  const Fusion* too_large() const;

 private:
  using Composer = std::function<void(Fusion&)>;

  bool is_blocked() const { return !fusions_.back().prerequisites().empty(); }
  void cut_up(Graph& graph, const Space& space, const Composer& compose);
  bool try_boxes(Graph& graph, const Space& space, std::size_t most, const Composer& compose);
  void find_repeated_work();

  boost::container::small_vector<Fusion, 1> fusions_;
  Nodes repeated_;
};

}  // namespace arrayport::graph
