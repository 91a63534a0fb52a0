#include "device/plan_cache.hpp"

namespace arrayport::device {
namespace {
constexpr std::size_t max_plans = 2048;
}

const Plan& PlanCache::find(const ap_program& program) {
  const std::string_view key(reinterpret_cast<const char*>(program.instructions),
                             sdk::instructions_of(program).size_bytes());
  if (const auto found = by_key_.find(key); found != by_key_.end()) {
    plans_.splice(plans_.begin(), plans_, found->second);
    return plans_.front();
  }
  if (plans_.size() == max_plans) drop_oldest();
  Plan plan;
  plan.key = key;
  prepare(program, plan);
  plans_.push_front(std::move(plan));
  by_key_.emplace(plans_.front().key, plans_.begin());
  return plans_.front();
}

void PlanCache::prepare(const ap_program& program, Plan& plan) {
  plan.signature = sdk::check_program(program);
  try {
    for (const ap_instruction& instruction : sdk::instructions_of(program)) {
      if (const ElementType type = sdk::type_of(instruction); !context_.info().has(type)) {
        throw Error(ErrorCode::unsupported, context_.info().label(), " has no ", type);
      }
    }
    const ap_operation operation{sizeof operation, plan.signature.reduces ? AP_REDUCE : AP_MAP,
                                 &program};
    ap_workspace_sizes sizes{};
    plan.handle = context_.prepare(operation, sizes);
    plan.workspace_bytes = static_cast<std::uint64_t>(sizes.device_bytes);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unsupported) throw;
    plan.why_declined = error.what();
  }
}

void PlanCache::clear() noexcept {
  while (!plans_.empty()) drop_oldest();
}

void PlanCache::drop_oldest() noexcept {
  if (plans_.back().handle != nullptr) context_.release(plans_.back().handle);
  by_key_.erase(plans_.back().key);
  plans_.pop_back();
}

}  // namespace arrayport::device
