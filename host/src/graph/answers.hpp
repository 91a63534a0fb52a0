// Remembers what a check found, so that a loop which asks the same of unchanged values waits once.
#pragma once

#include <boost/circular_buffer.hpp>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "graph/node.hpp"

namespace arrayport::graph {

// The work under a condition, down to the serial numbers of stored values. It holds no node.
using Question = std::vector<std::uint64_t>;
// None if that work is long, or has a call.
std::optional<Question> question_of(const Node& condition);

class Answers {
 public:
  std::optional<bool> find(const Question& question) const;
  void add(Question question, bool answer) { recent_.push_back({std::move(question), answer}); }

 private:
  static constexpr std::size_t remembered = 32;
  boost::circular_buffer<std::pair<Question, bool>> recent_{remembered};
};

}  // namespace arrayport::graph
