#include "plan/cache.hpp"

#include <utility>

namespace arrayport::plan {
namespace {

// In values and operands, each of which takes about 64 bytes.
constexpr std::size_t max_weight = 1 << 16;
constexpr std::size_t weight_of_entry = 32;

}  // namespace

std::shared_ptr<const Plan> Cache::find(const Tape& tape) {
  const auto found = by_tape_.find(&tape);
  if (found == by_tape_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return entries_.front().plan;
}

std::shared_ptr<const Plan> Cache::add(const Tape& tape, Plan plan) {
  std::size_t weight = weight_of_entry + tape.values.size();
  for (const Step& step : plan.steps) weight += step.operands.size();
  while (!entries_.empty() && weight_ + weight > max_weight) {
    weight_ -= entries_.back().weight;
    by_tape_.erase(&entries_.back().tape);
    entries_.pop_back();
  }
  entries_.push_front({tape, std::make_shared<const Plan>(std::move(plan)), weight});
  weight_ += weight;
  by_tape_.emplace(&entries_.front().tape, entries_.begin());
  return entries_.front().plan;
}

void Cache::clear() noexcept {
  by_tape_.clear();
  entries_.clear();
  weight_ = 0;
}

}  // namespace arrayport::plan
