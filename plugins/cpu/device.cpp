// The provider's entry point: one device, which is the machine's processors and memory.
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

#include "parallel.hpp"
#include "plan.hpp"

namespace arrayport::cpu {
namespace {

// What Linux says of the first processor under this heading.
std::optional<std::string> processor_fact(std::string_view heading) {
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with(heading) && colon != std::string::npos) return line.substr(colon + 2);
  }
  return std::nullopt;
}

std::unique_ptr<Buffer> zeroed_buffer(std::uint64_t size) {
  auto buffer = std::make_unique<Buffer>(size);
  std::memset(buffer->data(), 0, size);
  return buffer;
}

// Threads share a large copy, and the page faults that it takes.
void copy_bytes(void* target, const void* source, std::uint64_t size, int threads) {
  constexpr std::uint64_t piece = std::uint64_t{512} << 10U;
  parallel_for(threads, static_cast<std::int64_t>(divide_up(size, piece)), [=](std::uint64_t k) {
    std::memcpy(static_cast<std::byte*>(target) + k * piece,
                static_cast<const std::byte*>(source) + k * piece,
                std::min(piece, size - k * piece));
  });
}

class Device {
 public:
  using Buffer = cpu::Buffer;
  using Plan = cpu::Plan;

  static std::vector<ap_device_info> describe() {
    const Options options = default_options();
    ap_device_info info{};
    info.kind = AP_DEVICE_CPU;
    sdk::copy_text(processor_fact("model name").value_or("CPU"), info.name);
    sdk::copy_text(options.simd, info.architecture);
    info.memory_bytes = info.largest_buffer_bytes = physical_memory();
    info.element_types = (1U << AP_ELEMENT_TYPE_COUNT) - 1;
    info.compute_units = options.threads;
    info.max_operands = 256;
    info.max_scalars = 1024;
    sdk::add_property(info, "maps_host_memory", 1);
    sdk::add_property(info, "clock_khz",
                      1000 * std::atol(processor_fact("cpu MHz").value_or("0").c_str()));
    return {info};
  }

  Device(const ap_open_options& options, sdk::Client client)
      : context_{parse_options(options.options_json), client, sdk::Workspace<Buffer>(zeroed_buffer),
                 sdk::Workspace<Buffer>(zeroed_buffer)} {
    if (options.device_index != 0) {
      throw Error(ErrorCode::invalid, "no device ", options.device_index, ": there is only 0");
    }
  }

  static std::unique_ptr<Buffer> alloc(std::uint64_t size) {
    return std::make_unique<Buffer>(size);
  }

  static std::unique_ptr<Buffer> import_memory(const void* memory, std::uint64_t size) {
    return std::make_unique<Buffer>(memory, size);
  }

  static const void* address_of(const Buffer& buffer) { return buffer.data(); }

  void write(Buffer& buffer, std::uint64_t offset, const void* source, std::uint64_t size) const {
    if (buffer.is_borrowed()) throw Error(ErrorCode::invalid, "write: the buffer is imported");
    sdk::check_byte_range("write", offset, size, buffer.size());
    copy_bytes(buffer.data() + offset, source, size, context_.options.threads);
  }

  void read(Buffer& buffer, std::uint64_t offset, void* target, std::uint64_t size) const {
    sdk::check_byte_range("read", offset, size, buffer.size());
    copy_bytes(target, buffer.data() + offset, size, context_.options.threads);
  }

  std::unique_ptr<Plan> prepare(const ap_operation& operation, ap_workspace_sizes& sizes) const {
    if (sdk::program_of(operation) != nullptr) return prepare_program(context_, operation, sizes);
    if (const auto routine = sdk::routine_of(operation)) {
      return prepare_routine(context_, *routine, sizes);
    }
    const auto primitive = sdk::primitive_of(operation);
    return primitive ? prepare_primitive(*primitive, sizes) : nullptr;
  }

  void run(const Plan& plan, const ap_arguments& arguments) { plan.run(context_, arguments); }

  static void sync() {}  // every call returns with its work done

  // A thread streams about 12 bytes a nanosecond, until the threads fill the memory bus, and its
  // interpreter adds a vector in about 1.6 nanoseconds.
  void estimate_costs(ap_costs& costs) const {
    const int threads = context_.options.threads;
    costs.bytes_per_ns = 12.0 * std::min(threads, 8);
    costs.additions_per_ns =
        threads * context_.options.kernels->vector_bytes / (1.6 * sizeof(double));
    if (const long cache = sysconf(_SC_LEVEL2_CACHE_SIZE); cache > 0) {
      costs.fast_memory_bytes = static_cast<std::uint64_t>(cache) * threads;
    }
  }

  void trim() {
    context_.workspace.trim();
    context_.stacks.trim();
  }

 private:
  Context context_;
};

}  // namespace
}  // namespace arrayport::cpu

ARRAYPORT_PLUGIN(arrayport::cpu::Device)
