#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "arrayport/config.hpp"
#include "arrayport/device_info.hpp"
#include "arrayport/statistics.hpp"

namespace arrayport {

namespace graph {
class Graph;
}

// A position in the counter-based random stream.
struct RandomState {
  std::uint64_t seed = 0;
  std::uint64_t counter = 0;
};

// How the host reaches the program that embeds it. Each is called on the thread at work.
struct Hooks {
  std::function<void(const Fallback&)> warn;  // once per operation, under FallbackPolicy::warn
  std::function<bool()> interrupted;          // polled during long work; must not throw
  // Once, if a GPU is passed over, with the reason and the remedy. By default, to standard error.
  std::function<void(const std::string&)> notify{};
};

// Devices, their memory and the work recorded for them. Copies refer to one runtime, which lives as
// long as any of them or of its arrays. Any thread may use it; calls take turns.
class AP_EXPORT Runtime {
 public:
  // Loads no plugin until a device is needed.
  explicit Runtime(Config config = load_config(), Hooks hooks = {});

  const Config& config() const;

  // Loads every plugin that can be found.
  std::vector<ProviderReport> providers() const;

  // The device that new arrays go to. Throws if none of the configured providers can start.
  DeviceInfo device() const;
  // Arrays made before the switch stay usable. Several devices make a group, and an empty choice
  // is the configured one.
  void select(const ProviderChoice& choice) const;
  // The bytes that new arrays could take on the selected device.
  std::uint64_t available_memory() const;

  // Computes every pending array that is still held, and waits for the devices.
  void wait() const;
  // Gives back pooled memory, plans and workspaces, and restarts the random stream. Arrays survive.
  // A lost device is opened again, or throws if its driver forbids that. Either way, arrays that
  // only it held throw `device_lost` when they are used.
  void reset() const;

  RandomState random_state() const;
  void set_random_state(RandomState state) const;

  Statistics statistics() const;
  // Zeroes the counts, forgets the fallbacks and lowers the peak to what is in use.
  void reset_statistics() const;
  // Most bytes first.
  std::vector<Fallback> fallbacks() const;
  // For work that the embedder did itself. Throws `fallback_refused` under FallbackPolicy::error.
  void count_fallback(const Fallback& fallback) const;

 private:
  friend struct Internals;
  explicit Runtime(std::shared_ptr<graph::Graph> graph);

  std::shared_ptr<graph::Graph> graph_;
};

}  // namespace arrayport
