#include "plan/lifetimes.hpp"

#include <vector>

namespace arrayport::plan {

Plan assign_lifetimes(Plan plan) {
  struct Lifetime {
    Step* first_write = nullptr;
    Step* last_write = nullptr;
    Step* last_use = nullptr;
  };
  std::vector<Lifetime> lifetimes(plan.slot_count);
  for (Step& step : plan.steps) {
    for (const Step::Operand& operand : step.operands) {
      if (!operand.is_array()) continue;
      Lifetime& lifetime = lifetimes[operand.slot];
      lifetime.last_use = &step;
      if (!operand.is_written()) continue;
      lifetime.last_write = &step;
      if (lifetime.first_write == nullptr) lifetime.first_write = &step;
    }
  }

  for (std::uint32_t place = 0; place < plan.buffers.size(); ++place) {
    const Buffer& buffer = plan.buffers[place];
    const Lifetime& lifetime = lifetimes[buffer.slot];
    if (!buffer.exists) {
      lifetime.first_write->allocates.push_back(place);
      if (!buffer.is_speculative) lifetime.last_write->completes.push_back(place);
    }
    // A speculative value is complete only once the flag has been read.
    if (!buffer.is_speculative || buffer.demand == Demand::none) {
      lifetime.last_use->releases.push_back(place);
    }
  }
  return plan;
}

}  // namespace arrayport::plan
