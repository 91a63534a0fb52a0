// Finds the runs of cheap nodes that are worth assembling.
#include <algorithm>

#include "assembler/translation.hpp"
#include "program/listing.hpp"

namespace arrayport::cpu {
namespace {

constexpr std::size_t min_run_nodes = 3;  // two are a pair, which has a kernel already
constexpr std::size_t max_run_nodes = 64;

class RunFinder {
 public:
  explicit RunFinder(const Listing& listing)
      : listing_(listing), last_reads_(listing.planes.size()), translation_(listing.planes) {
    for (std::size_t at = 0; at < listing.body.size(); ++at) {
      for (const PlaneId plane : listing.body[at].inputs()) last_reads_[plane] = at;
    }
  }

  std::vector<Node> fused_body() && {
    for (std::size_t at = 0; at < listing_.body.size(); ++at) {
      const Node& node = listing_.body[at];
      if (run_.size() == max_run_nodes) close_run(at);
      if (joins_run(node)) continue;
      if (!may_go_before_run(node)) {
        close_run(at);
        if (joins_run(node)) continue;
      }
      body_.push_back(node);
    }
    close_run(listing_.body.size());
    return std::move(body_);
  }

 private:
  bool joins_run(const Node& node) {
    if (!translation_.add(node)) return false;
    run_.push_back(&node);
    return true;
  }

  bool may_go_before_run(const Node& node) const {
    const auto inputs = node.inputs();
    const auto comes_from_run = [&](PlaneId plane) { return translation_.writes(plane); };
    return node.only_computes() && std::none_of(inputs.begin(), inputs.end(), comes_from_run);
  }

  void close_run(std::size_t end) {
    Node fused{Node::Kind::effect, {AP_OP_VARIABLE, ElementType::logical}, {}};
    if (run_.size() >= min_run_nodes) {
      fused.code = translation_.finish([&](PlaneId plane) { return last_reads_[plane] >= end; });
    }
    if (fused.code) {
      for (const Node* node : run_) fused.cost += node->cost / 2;
      body_.push_back(std::move(fused));
    } else {
      for (const Node* node : run_) body_.push_back(*node);
    }
    run_.clear();
    translation_ = Translation(listing_.planes);
  }

  const Listing& listing_;
  std::vector<std::size_t> last_reads_;  // by plane
  std::vector<const Node*> run_;
  Translation translation_;  // of the run
  std::vector<Node> body_;
};

}  // namespace

void fuse_runs(Listing& listing) { listing.body = RunFinder(listing).fused_body(); }

}  // namespace arrayport::cpu
