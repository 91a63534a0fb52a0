#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>
#include <vector>

#include "buffer.hpp"
#include "kernels/step.hpp"
#include "team.hpp"

namespace arrayport::cpu {

// Deals tasks to a team. Each thread starts on a share of its own, so that from one launch to the
// next it finds the same part of an array in its cache, and then helps with the others' shares.
class Dealer {
 public:
  Dealer(int threads, std::int64_t tasks)
      : shares_(threads), batch_(divide_up(tasks, batches_per_share * threads)) {
    for (int k = 0; k < threads; ++k) {
      shares_[k].next = tasks * k / threads;
      shares_[k].end = tasks * (k + 1) / threads;
    }
  }

  // Any threads of the team may call this. Between them they take every task.
  template <class Body>
  void take_tasks(const Body& body) {
    for (std::size_t turn = 0; turn < shares_.size(); ++turn) {
      Share& share = shares_[(team_member() + turn) % shares_.size()];
      while (share.next < share.end) {
        const std::int64_t first = share.next.fetch_add(batch_);
        const std::int64_t end = std::min(first + batch_, share.end);
        for (std::int64_t task = first; task < end; ++task) body(task);
      }
    }
  }

 private:
  static constexpr std::int64_t batches_per_share = 16;

  struct alignas(cache_line) Share {
    std::atomic<std::int64_t> next;
    std::int64_t end;
  };

  std::vector<Share> shares_;
  std::int64_t batch_;
};

// Calls `body(k)` for each k below `count`. It must not throw.
template <class Body>
void parallel_for(int threads, std::int64_t count, const Body& body) {
  if (threads == 1 || count <= 1) {
    for (std::int64_t k = 0; k < count; ++k) body(k);
    return;
  }
  Dealer dealer(threads, count);
  run_team(threads, [&] { dealer.take_tasks(body); });
}

}  // namespace arrayport::cpu
