// What each extension promises, for those that the plugin offers.
#include <algorithm>
#include <chrono>
#include <cstring>

#include "arrayport/sdk/costs.hpp"
#include "cases/cases.hpp"
#include "require.hpp"
#include "samples.hpp"
#include "transfer.hpp"

namespace arrayport::conformance {
namespace {

void estimates_its_costs(Kit& kit) {
  ap_costs costs{sizeof costs, 1, 1, 1, 1};
  Device::attempt("estimate_costs", [&](ap_error* e) {
    return kit.device.extension<ap_costs_extension>(AP_COSTS)->estimate_costs(kit.device.context(),
                                                                              &costs, e);
  });
  sdk::check_costs(costs);
}

// A run takes some time, and no longer than the call that waits for it.
void times_a_run(Kit& kit) {
  const Bytes bytes = noise(std::min<std::uint64_t>(1 << 17, kit.settings.max_points) * 8, 10);
  const auto input = kit.device.upload(bytes);
  const auto output = kit.device.alloc(bytes.size());
  const Transfer copy(kit.device);
  double nanoseconds = -1;
  const auto start = std::chrono::steady_clock::now();
  copy.with_arguments(input.get(), output.get(), bytes.size(),
                      [&](ap_plan* plan, const ap_arguments& arguments) {
                        Device::attempt("run_timed", [&](ap_error* e) {
                          return kit.device.extension<ap_clock_extension>(AP_CLOCK)->run_timed(
                              kit.device.context(), plan, &arguments, &nanoseconds, e);
                        });
                      });
  const std::chrono::duration<double, std::nano> call = std::chrono::steady_clock::now() - start;
  require(nanoseconds > 0 && nanoseconds <= call.count(),
          "the time is not within that of the call");
  require(kit.device.read(output.get(), 0, bytes.size()) == bytes, "the copy differs");
}

// The run that was named may come, with other arguments too, or the plan may be given up first.
void anticipates_a_run(Kit& kit) {
  const auto anticipate = [&](ap_plan* plan, const ap_arguments& arguments) {
    Device::attempt("anticipate", [&](ap_error* e) {
      return kit.device.extension<ap_anticipate_extension>(AP_ANTICIPATE)
          ->anticipate(kit.device.context(), plan, &arguments, e);
    });
  };
  if (kit.has(ElementType::f32)) {
    Transfer(kit.device, ElementType::f32, AP_OP_FOLD_MAXIMUM)
        .with_arguments(nullptr, nullptr, 1000, anticipate);
  }
  const Transfer copy(kit.device);
  copy.with_arguments(nullptr, nullptr, 1000, anticipate);
  for (const std::uint64_t size : {1000, 8}) {
    const Bytes bytes = noise(size, 11);
    const auto output = kit.device.alloc(size);
    copy.run(kit.device.upload(bytes).get(), output.get(), size);
    require(kit.device.read(output.get(), 0, size) == bytes, "the copy differs");
  }
}

Owned<ap_buffer> imported(Device& device, std::span<const std::byte> bytes) {
  ap_buffer* handle = nullptr;
  Device::attempt("import", [&](ap_error* e) {
    return device.extension<ap_import_extension>(AP_IMPORT)->import_memory(
        device.context(), bytes.data(), bytes.size(), &handle, e);
  });
  return device.own(handle);
}

// The memory is aligned for its elements and no more. It changes as soon as `run` returns.
void reads_imported_memory(Kit& kit) {
  constexpr std::uint64_t size = 1000;
  const Transfer copy(kit.device);
  const Bytes original = noise(size + copy.element_size(), 6);
  Bytes bytes = original;
  const std::span lent = std::span(bytes).last(size);
  const auto output = kit.device.alloc(size);
  auto input = imported(kit.device, lent);
  copy.run(input.get(), output.get(), size);
  require(bytes == original, "the imported memory was written");
  std::ranges::fill(lent, std::byte{});
  require(
      std::ranges::equal(kit.device.read(output.get(), 0, size), std::span(original).last(size)),
      "the copy differs, or `run` returned before it was done");
  std::ranges::copy(original, bytes.begin());
  input.reset();
  require(bytes == original, "the imported memory was written");
}

void gives_addresses(Kit& kit) {
  require(kit.device.extension<void>(AP_IMPORT) != nullptr, "it is offered without " AP_IMPORT);
  const auto address_of = kit.device.extension<ap_address_extension>(AP_ADDRESS)->address_of;
  const Bytes bytes = noise(1000, 13);
  const auto input = imported(kit.device, bytes);
  require(address_of(input.get()) == bytes.data(), "an imported buffer is not at its own memory");
  const auto output = kit.device.alloc(bytes.size());
  const void* address = address_of(output.get());
  Transfer{kit.device}.run(input.get(), output.get(), bytes.size());
  require(address != nullptr && address == address_of(output.get()) &&
              std::memcmp(address, bytes.data(), bytes.size()) == 0,
          "a buffer's bytes are not at its address");
}

// Other programs change the figure, so it is held only between what was then had and all there is.
void tells_free_memory(Kit& kit) {
  std::uint64_t bytes = UINT64_MAX;
  Device::attempt("free_memory", [&](ap_error* e) {
    return kit.device.extension<ap_free_memory_extension>(AP_FREE_MEMORY)
        ->free_memory(kit.device.context(), &bytes, e);
  });
  const ap_device_info& info = kit.device.info();
  require(bytes <= info.memory_bytes, "it is more than the device has");
  const std::uint64_t size = std::min(info.memory_bytes / 256, info.largest_buffer_bytes);
  kit.device.write(kit.device.alloc(size).get(), size - 1, Bytes(1));
  require(bytes >= size, "it is less than what could then be allocated");
}

// From the next device, or else a second context. Each queue has a kernel before the copy and one
// after it, and all four would show a copy that was out of their order.
void copies_from_a_peer(Kit& kit) {
  constexpr std::uint64_t size = 1200;
  constexpr std::uint64_t copied = 904;
  Settings settings = kit.settings;
  ap_device_info info{};
  info.struct_size = sizeof info;
  ap_error none{};
  if (kit.device.table().describe(settings.device + 1, &info, &none) == AP_OK) ++settings.device;
  Device peer(kit.device.table(), settings);
  const Transfer here(kit.device);
  const Transfer there(peer);
  const auto source = peer.upload(noise(size, 6));
  const auto wanted = peer.upload(noise(size, 7));
  const auto later = peer.upload(noise(size, 9));
  const auto target = kit.device.upload(noise(size, 8));
  const auto before = kit.device.alloc(size);
  const auto after = kit.device.alloc(size);
  peer.sync();
  kit.device.sync();

  there.run(wanted.get(), source.get(), size);
  here.run(target.get(), before.get(), size);
  Device::attempt("copy_from_peer", [&](ap_error* e) {
    return kit.device.extension<ap_peer_copy_extension>(AP_PEER_COPY)
        ->copy_from_peer(kit.device.context(), target.get(), peer.context(), source.get(), copied,
                         e);
  });
  there.run(later.get(), source.get(), size);
  here.run(target.get(), after.get(), size);
  peer.sync();

  Bytes expected = noise(size, 8);
  require(kit.device.read(before.get(), 0, size) == expected,
          "it did not wait for the target's queue");
  std::copy_n(noise(size, 7).begin(), copied, expected.begin());
  require(kit.device.read(after.get(), 0, size) == expected,
          "the copy differs, or is out of the order of the source's queue");
}

// The kit cannot read a CUDA address. But two buffers that are lent at once must lie apart.
void lends_cuda_memory(Kit& kit) {
  constexpr std::uint64_t size = 4096;
  using Use = std::function<void(void*)>;
  const auto lend = [&](ap_buffer* buffer, Use use, ap_error* error) {
    const auto call = [](void* address, void* user) { (*static_cast<Use*>(user))(address); };
    return kit.device.extension<ap_cuda_memory_extension>(AP_CUDA_MEMORY)
        ->lend(kit.device.context(), buffer, call, &use, error);
  };
  const auto first = kit.device.upload(noise(size, 14));
  const auto second = kit.device.upload(noise(size, 15));
  std::vector<std::uintptr_t> addresses;
  const auto note = [&](void* address) {
    addresses.push_back(reinterpret_cast<std::uintptr_t>(address));
  };
  Device::attempt("lend", [&](ap_error* e) {
    ap_status inner = AP_OK;
    const ap_status outer = lend(
        first.get(),
        [&](void* address) {
          note(address);
          inner = lend(second.get(), note, e);
        },
        e);
    return outer != AP_OK ? outer : inner;
  });
  std::ranges::sort(addresses);
  require(addresses.size() == 2 && addresses[0] != 0, "`use` is not called once, with an address");
  require(addresses[1] - addresses[0] >= size, "two buffers overlap");
  require(kit.device.read(first.get(), 0, size) == noise(size, 14), "lending changed the bytes");
}

}  // namespace

void check_extensions(Kit& kit) {
  const auto check = [&](const char* extension, const char* name, void (*rule)(Kit&)) {
    if (kit.device.extension<void>(extension) != nullptr) kit.check(name, [&] { rule(kit); });
  };
  check(AP_COSTS, "rule/costs", estimates_its_costs);
  check(AP_CLOCK, "rule/clock", times_a_run);
  check(AP_ANTICIPATE, "rule/anticipate", anticipates_a_run);
  check(AP_IMPORT, "rule/import", reads_imported_memory);
  check(AP_ADDRESS, "rule/address", gives_addresses);
  check(AP_FREE_MEMORY, "rule/free-memory", tells_free_memory);
  check(AP_PEER_COPY, "rule/peer-copy", copies_from_a_peer);
  check(AP_CUDA_MEMORY, "rule/cuda-memory", lends_cuda_memory);
}

}  // namespace arrayport::conformance
