#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "arrayport/runtime.hpp"
#include "device/profiler.hpp"

namespace arrayport::device {

// No counts, but the same memory in use.
inline Statistics restarted(const Statistics& before) {
  return {.bytes_in_use = before.bytes_in_use,
          .peak_bytes = before.bytes_in_use,
          .workspace_bytes = before.workspace_bytes};
}

// What a runtime's devices have done, and the policy on work that they have not.
class Ledger {
 public:
  Ledger(FallbackPolicy policy, Hooks hooks) : policy_(policy), hooks_(std::move(hooks)) {}

  Statistics statistics;
  Profiler profiler;

  // Counts, warns or refuses.
  void count_fallback(const Fallback& fallback);
  std::vector<Fallback> fallbacks() const;

  void notify(const std::string& message) const;

  bool interrupted() const { return hooks_.interrupted && hooks_.interrupted(); }
  void check_interrupt() const {
    if (interrupted()) throw Error(ErrorCode::interrupted, "interrupted");
  }

  void reset();

 private:
  FallbackPolicy policy_;
  Hooks hooks_;
  std::map<std::string, Fallback> fallbacks_;  // by operation, with its first reason
};

}  // namespace arrayport::device
