#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "graph/graph.hpp"
#include "graph/kernel.hpp"

namespace arrayport::graph {

// An index space, whose first `reduced_rank` axes are folded.
struct Space {
  const Strided& walk;  // the order in which whole values are read
  std::size_t reduced_rank = 0;
  bool may_be_cut = true;  // into boxes that are launched one by one
};

// Writes pending nodes into one kernel, by pushing each view down to the loads beneath it. What
// cannot or should not be computed in that kernel becomes a prerequisite, to be stored first; the
// kernel is then of no use, and the caller tries again. So it does, on each half, if the kernel
// lies across the seam of a join.
class Fusion {
 public:
  Fusion(Graph& graph, const Space& space, const Box& box = {});

  Kernel& kernel() { return kernel_; }
  Kernel::AccessId whole() const { return whole_; }

  // The value of `node`, which has one element for each point, or only one. A root is computed
  // here, even if an input in its place would have been stored first.
  sdk::Value root(Node& node);
  sdk::Value input(Node& node) { return broadcast_input(node, count_, whole_); }
  // The element of `source` at an i64 index.
  sdk::Value gather(Node& source, sdk::Value index);

  const Nodes& prerequisites() const { return prerequisites_; }
  bool met_refuted() const { return met_refuted_; }
  // The boxes on either side of a seam, or nothing.
  const std::vector<Box>& halves() const { return halves_; }
  // The elements of the join whose seam that is.
  Extent joined_count() const { return joined_count_; }

  // Whether the device's limits leave room for that many more operands.
  bool fits(std::size_t more_operands) const { return fullness({}, more_operands) <= 1; }
  // The node whose storing would take the most out of a kernel that does not fit.
  Node* best_cut() const { return best_cut_; }

  // The nodes computed on the way that are worth storing too.
  using ByProducts = boost::container::small_vector<std::pair<Node*, sdk::Value>, 4>;
  ByProducts by_products() const;
  // The pending nodes that it computes, other than roots, once for each way that it reads them.
  Nodes intermediates() const;
  void mark_computed() const;

 private:
  struct Visit {
    Node* node;
    Kernel::AccessId access;
    sdk::Value value;
    std::uint32_t reads;
    bool repeats_work;   // it, or something under it, has been computed before
    std::uint32_t next;  // the same node through another access, or 0
  };

  sdk::Value value(Node& node, Kernel::AccessId access);
  sdk::Value visit(Node& node, Kernel::AccessId access);
  sdk::Value emit(Node& node, Kernel::AccessId access);
  sdk::Value emit_view(Node& node, Kernel::AccessId access);
  sdk::Value emit_join(Node& node, Kernel::AccessId access);
  bool cut_at(const Access& along, std::int64_t seam);
  sdk::Value emit_draw(Node& node, Kernel::AccessId access);
  sdk::Value broadcast_input(Node& node, Extent count, Kernel::AccessId access);
  sdk::Value require(Node& node);

  Visit* find(const Node& node, Kernel::AccessId access);
  bool is_worth_storing_before_broadcast(const Node& node) const;
  double fullness(const ap_program& from, std::size_t more_operands) const;

  Kernel kernel_;
  Extent count_;
  Kernel::AccessId whole_;
  std::uint64_t walk_;
  const device::Context* device_;
  bool may_be_cut_;
  bool is_whole_;
  std::vector<Box> halves_;
  Extent joined_count_ = 0;
  boost::container::small_vector<Visit, 32> visits_;  // inputs before their consumers
  Nodes prerequisites_;
  Nodes roots_;
  bool met_refuted_ = false;
  std::optional<std::pair<std::uint64_t, sdk::Value>> seed_;
  Node* best_cut_ = nullptr;
  double best_cut_fullness_ = 0;
};

}  // namespace arrayport::graph
