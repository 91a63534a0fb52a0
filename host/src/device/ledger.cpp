#include "device/ledger.hpp"

#include <algorithm>
#include <iostream>

namespace arrayport::device {

void Ledger::count_fallback(const Fallback& fallback) {
  if (policy_ == FallbackPolicy::error) {
    throw Error(ErrorCode::fallback_refused, fallback.operation, ": would leave the device (",
                fallback.reason, "), and the fallback policy is \"error\"");
  }
  statistics.fallbacks += fallback.count;
  if (profiler.is_on()) {
    profiler.count(&Statistics::fallbacks, fallback.count);
    profiler.add_event("fallback: " + fallback.operation, "host", fallback.seconds);
  }
  const auto [entry, is_first] = fallbacks_.try_emplace(fallback.operation, fallback);
  if (!is_first) {
    entry->second.count += fallback.count;
    entry->second.bytes += fallback.bytes;
    entry->second.seconds += fallback.seconds;
  } else if (policy_ == FallbackPolicy::warn && hooks_.warn) {
    hooks_.warn(fallback);
  }
}

std::vector<Fallback> Ledger::fallbacks() const {
  std::vector<Fallback> ranked;
  ranked.reserve(fallbacks_.size());
  for (const auto& [operation, fallback] : fallbacks_) ranked.push_back(fallback);
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](const Fallback& a, const Fallback& b) { return a.bytes > b.bytes; });
  return ranked;
}

void Ledger::notify(const std::string& message) const {
  if (hooks_.notify) return hooks_.notify(message);
  std::cerr << "arrayport: " << message << '\n';
}

void Ledger::reset() {
  statistics = restarted(statistics);
  fallbacks_.clear();
}

}  // namespace arrayport::device
