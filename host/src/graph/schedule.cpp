#include "graph/schedule.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "graph/cover.hpp"
#include "graph/listing.hpp"
#include "graph/reckoning.hpp"

namespace arrayport::graph {
namespace {

constexpr std::size_t max_roots = 8;

bool is_done(const Node* node) { return node->is_stored() || node->mispredicted; }

bool can_share_a_kernel(const Node& a, const Node& b) {
  if (a.kind != Kind::reduce && b.kind != Kind::reduce) return a.shape == b.shape;
  return a.kind == b.kind && a.map->extents == b.map->extents && a.map->access == b.map->access;
}

// The nodes that a launch stores, and the data that will be theirs if it succeeds.
struct Outputs {
  Nodes nodes;
  boost::container::small_vector<std::unique_ptr<device::Data>, 4> data;

  device::Data* add(Node& node) {
    nodes.push_back(&node);
    return data.emplace_back(std::make_unique<device::Data>(node.bytes())).get();
  }
};

class Scheduler {
 public:
  // With a `listing`, kernels are described there and not launched.
  explicit Scheduler(Graph& graph, std::string* listing = nullptr)
      : graph_(graph), listing_(listing) {}
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler() {
    for (Node* node : planned_) node->planned = false;
  }

  void store(Nodes nodes) {
    std::sort(nodes.begin(), nodes.end(), [](Node* a, Node* b) { return a->serial < b->serial; });
    // Each goes once it is stored, so that the steps of a loop take turns in the same memory.
    for (Kept kept(graph_, std::move(nodes)); !kept.nodes().empty(); kept.drop_first()) {
      Node* first = kept.nodes().front();
      if (!is_done(first)) store_if_number(*first);
      while (!is_done(first)) {
        Nodes roots;
        for (Node* other : kept.nodes()) {
          if (roots.size() == max_roots) break;
          if (!is_done(other) && can_share_a_kernel(*first, *other)) roots.push_back(other);
        }
        store_first(try_to_store(roots), roots);
      }
    }
  }

  // The one element of `node`, if it can be had without a kernel of its own.
  std::optional<ap_scalar> number_of(Node& node) {
    while (node.count() == 1 && listing_ == nullptr) {
      Reckoning reckoning = reckon(graph_, node);
      if (reckoning.prerequisites.empty()) return reckoning.number;
      store(std::move(reckoning.prerequisites));
    }
    return std::nullopt;
  }

  // Runs the kernel that `compose` writes, over `extents`. Returns whether it raised the flag.
  template <class Compose>
  bool consume(const Extents& extents, Cuts cuts, Compose compose) {
    const Strided walk{extents, in_order(extents)};
    for (;;) {
      Nodes needed;
      {
        Cover cover(graph_, {walk, 0, cuts == Cuts::allowed}, compose);
        if (cover.met_refuted()) throw Error(ErrorCode::failed, "a settled value was mispredicted");
        needed = cover.prerequisites();
        if (needed.empty()) {
          const Fusion* too_large = cover.too_large();
          if (too_large == nullptr) return launch(cover, {});
          if (too_large->best_cut() == nullptr) {
            throw Error(ErrorCode::unsupported, "it is too large for one kernel");
          }
          needed.push_back(too_large->best_cut());
        }
      }
      store(std::move(needed));
    }
  }

 private:
  void store_if_number(Node& node) {
    const std::optional<ap_scalar> number = number_of(node);
    if (!number || is_done(&node)) return;
    auto data = std::make_unique<device::Data>(node.bytes());
    if (put_number(graph_, *data, 0, node.type, *number)) graph_.fill(node, std::move(data));
  }

  // A root among the prerequisites goes alone, or the same kernel would be tried again.
  void store_first(const Nodes& needed, const Nodes& roots) {
    const auto root = std::find_first_of(needed.begin(), needed.end(), roots.begin(), roots.end());
    if (!needed.empty()) store(root == needed.end() ? needed : Nodes{*root});
  }

  // Returns what has to be stored first, if anything. Not inlined, so that the recursion through
  // `store` does not carry its frame.
  [[gnu::noinline]] Nodes try_to_store(const Nodes& roots) {
    const Node& first = *roots.front();
    const bool folds = first.kind == Kind::reduce;
    const Strided all = Strided::contiguous(first.count());
    const Space space{folds ? *first.map : all, folds ? 1U : 0U};
    Outputs outputs;
    for (Node* root : roots) outputs.add(*root);

    Cover cover(graph_, space, [&](Fusion& fusion) {
      boost::container::small_vector<sdk::Value, max_roots> values;
      for (Node* root : roots) {
        values.push_back(folds ? fusion.input(*root->input[0]) : fusion.root(*root));
        root->mispredicted = fusion.met_refuted();
        if (root->mispredicted) return;
      }
      Kernel& kernel = fusion.kernel();
      const auto access = folds ? kernel.part_of(in_order(space.walk.extents, 1)) : fusion.whole();
      for (std::size_t k = 0; k < roots.size(); ++k) {
        kernel.with_operand(folds ? roots[k]->opcode : unsigned{AP_OP_STORE}, roots[k]->type,
                            {values[k]}, outputs.data[k].get(), access);
      }
    });
    if (cover.met_refuted()) return {};
    if (!cover.prerequisites().empty()) return cover.prerequisites();
    if (const Fusion* too_large = cover.too_large()) {
      return {roots.size() > 1 ? roots.front() : too_large->best_cut()};
    }
    try {
      launch(cover, std::move(outputs));
    } catch (const Error& error) {
      if (error.code() != ErrorCode::out_of_memory || roots.size() == 1) throw;
      return {roots.front()};  // workspaces and gathered arrays add up, and cannot be sliced
    }
    return {};
  }

  // Returns whether the flag was raised.
  bool launch(Cover& cover, Outputs&& outputs) {
    device::Data* flag = nullptr;
    for (Fusion& fusion : cover.fusions()) {
      Kernel& kernel = fusion.kernel();
      for (const auto& [node, value] : fusion.by_products()) {
        kernel.with_operand(AP_OP_STORE, node->type, {value}, outputs.add(*node), fusion.whole());
      }
      if (listing_ != nullptr) {
        *listing_ += listing_of(kernel);
        continue;
      }
      if (kernel.has_flag() && flag == nullptr) {
        flag = &graph_.flag.lowered(graph_.devices.selected().memory);
      }
      kernel.launch(graph_.devices, flag);
      fusion.mark_computed();
    }
    if (listing_ != nullptr) {
      for (Node* node : outputs.nodes) planned_.emplace_back(node)->planned = true;
      return false;
    }

    const bool raised = flag != nullptr && graph_.flag.was_raised();
    const Kept kept(graph_, std::move(outputs.nodes));
    for (std::size_t k = 0; k < kept.nodes().size(); ++k) {
      Node& node = *kept.nodes()[k];
      if (raised && node.speculative) {
        node.mispredicted = true;
      } else {
        graph_.fill(node, std::move(outputs.data[k]));
      }
    }
    return raised;
  }

  Graph& graph_;
  std::string* listing_;
  Nodes planned_;
};

}  // namespace

void store(Graph& graph, Nodes nodes) { Scheduler(graph).store(std::move(nodes)); }

void write(Graph& graph, device::Data& target, const Strided& region, Node& value, Cuts cuts) {
  if (region.count() == 0) return;
  const std::int64_t first = region.access.offset;
  if (region.is_contiguous() && region.count() == value.count() &&
      put_short_copy(graph, target, first, value)) {
    return;
  }
  Scheduler scheduler(graph);
  const auto number = region.count() == 1 ? scheduler.number_of(value) : std::nullopt;
  if (number && put_number(graph, target, first, value.type, *number)) return;
  scheduler.consume(region.extents, cuts, [&](Fusion& fusion) {
    const sdk::Value written = fusion.input(value);
    Kernel& kernel = fusion.kernel();
    kernel.with_operand(AP_OP_STORE, value.type, {written}, &target, kernel.part_of(region.access));
  });
}

bool run_kernel(Graph& graph, Extent count, const std::function<void(Fusion&)>& compose) {
  return count > 0 &&
         Scheduler(graph).consume(Strided::contiguous(count).extents, Cuts::allowed, compose);
}

bool is_true_anywhere(Graph& graph, Node& condition) {
  if (const auto number = Scheduler(graph).number_of(condition)) {
    return sdk::from_scalar<bool>(*number);
  }
  return run_kernel(graph, condition.count(),
                    [&](Fusion& fusion) { fusion.kernel().flag(fusion.input(condition)); });
}

std::string explain(Graph& graph, Node& node) {
  std::string listing;
  Scheduler(graph, &listing).store({&node});
  return listing;
}

}  // namespace arrayport::graph
