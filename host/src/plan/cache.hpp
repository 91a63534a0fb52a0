#pragma once

#include <list>
#include <memory>
#include <unordered_map>

#include "plan/plan.hpp"

namespace arrayport::plan {

// The plans of the most recent tapes, for one target.
class Cache {
 public:
  std::shared_ptr<const Plan> find(const Tape& tape);
  std::shared_ptr<const Plan> add(const Tape& tape, Plan plan);
  void clear() noexcept;

 private:
  struct Entry {
    Tape tape;
    std::shared_ptr<const Plan> plan;
    std::size_t weight;
  };
  struct ByContent {
    std::size_t operator()(const Tape* tape) const { return hash_of(*tape); }
    bool operator()(const Tape* a, const Tape* b) const { return *a == *b; }
  };

  std::list<Entry> entries_;  // newest first
  std::unordered_map<const Tape*, std::list<Entry>::iterator, ByContent, ByContent> by_tape_;
  std::size_t weight_ = 0;
};

}  // namespace arrayport::plan
