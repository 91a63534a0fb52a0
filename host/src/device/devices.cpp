#include "device/devices.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace arrayport::device {

Devices::Devices(Config config, Hooks hooks)
    : config_(std::move(config)), ledger_(config_.fallback, std::move(hooks)) {}

loader::Registry& Devices::registry() {
  return registry_ ? *registry_ : registry_.emplace(config_, host_services());
}

void Devices::select(const ProviderChoice& choice) {
  if (choice.provider.empty()) return select_preferred();
  std::vector<Device*> group;
  for (const std::uint32_t index : choice.devices) {
    if (std::count(choice.devices.begin(), choice.devices.end(), index) > 1) {
      throw Error(ErrorCode::invalid, choice.provider, ": device ", index, " is named twice");
    }
    group.push_back(&open({choice.provider, {index}}));
  }
  if (group.empty()) group.push_back(&open(choice));
  group_ = std::move(group);
}

void Devices::reset_statistics() {
  ledger_.reset();
  for (Device& device : opened_) device.context.reset_statistics();
}

Device& Devices::cpu() {
  if (cpu_ == nullptr) cpu_ = &open({"cpu", {}});
  return *cpu_;
}

Device& Devices::home_of(ElementType type) {
  return selected().context.info().has(type) ? selected() : cpu();
}

Device& Devices::open(const ProviderChoice& choice) {
  loader::FoundDevice found = registry().find(choice);
  for (Device& device : opened_) {
    if (device.context.info().label() == found.info.label()) return device;
  }
  return opened_.emplace_back(std::move(found), config_, ledger_);
}

void Devices::select_preferred() {
  const std::string passed_over = registry().choose([this](const auto& choice) { select(choice); });
  if (passed_over.empty() || std::exchange(has_warned_, true)) return;
  ledger_.notify("using " + selected().context.info().label() + " in place of " + passed_over);
}

}  // namespace arrayport::device
