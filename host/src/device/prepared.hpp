#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <string_view>
#include <unordered_map>

#include "arrayport/sdk/primitive.hpp"
#include "arrayport/sdk/routine.hpp"
#include "device/context.hpp"
#include "plan/call.hpp"

namespace arrayport::device {

// A device's answer to one operation.
struct Prepared {
  std::string key;
  Summary summary;
  sdk::Signature signature;   // of a program
  ap_plan* handle = nullptr;  // null if the device declined
  std::uint64_t workspace_bytes = 0;
  std::uint64_t host_workspace_bytes = 0;
  std::uint64_t table_bytes = 0;  // an estimate of what the provider keeps for it
  std::string why_declined;
};

// "sin, multiply, sum"
std::string summary_of(const ap_program& program);
template <class PrimitiveOrRoutine>
std::string summary_of(const PrimitiveOrRoutine& operation) {
  return plan::name_of(operation);
}

// Work reaches a device long after the line that asked for it, so a device's fault has to say what
// that work was. Other errors come back as they are.
Error naming(const Error& error, std::string_view summary);

// The most recently prepared operations, found by their structure.
class PreparedCache {
 public:
  PreparedCache(Context& context, std::uint64_t memory_limit);
  PreparedCache(const PreparedCache&) = delete;
  PreparedCache& operator=(const PreparedCache&) = delete;
  ~PreparedCache() { clear(); }

  // Valid until the next call.
  const Prepared& find(const ap_program& program);
  const Prepared& find(const sdk::Primitive& primitive);
  const Prepared& find(const sdk::Routine& routine);

  void clear() noexcept;

 private:
  template <class Named>
  const Prepared& find_named(const Named& operation, std::span<const ElementType> types);
  const Prepared* recall(std::string_view key);
  const Prepared& prepare(Prepared plan, const ap_operation& operation,
                          std::span<const ElementType> types);
  void bound_tables() noexcept;
  void drop(std::list<Prepared>::iterator plan) noexcept;

  Context& context_;
  std::uint64_t max_table_bytes_;
  std::list<Prepared> plans_;  // newest first
  std::unordered_map<std::string_view, std::list<Prepared>::iterator> by_key_;
};

}  // namespace arrayport::device
