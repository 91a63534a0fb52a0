#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace arrayport::graph {

// The latest outcomes of a decision. A loop repeats them, so the next can be foreseen.
class History {
 public:
  void note(std::uint64_t outcome) {
    std::shift_right(latest_.begin(), latest_.end(), 1);
    latest_.front() = outcome;
  }

  // What comes next, if a cycle has just run twice. A long cycle may hold short ones, so it wins.
  std::optional<std::uint64_t> expected() const {
    for (std::size_t period = longest_cycle; period > 0; --period) {
      const auto* const cycle = latest_.data();
      if (std::equal(cycle, cycle + period, cycle + period)) return cycle[period - 1];
    }
    return std::nullopt;
  }

 private:
  static constexpr std::size_t longest_cycle = 4;
  std::array<std::optional<std::uint64_t>, 2 * longest_cycle> latest_{};  // newest first
};

}  // namespace arrayport::graph
