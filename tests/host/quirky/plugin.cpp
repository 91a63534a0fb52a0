// The provider "quirky" passes its work to the CPU provider, but each of its devices reports other
// costs and limits. Small programs then reach every choice that the planner can make.
//
//   Device 0 has the costs of a GPU, and device 1 launches for nothing.
//   Device 2 declines all that release 0.1 did not know, and device 3 declines `erf`.
//   The others have random costs.
#include <dlfcn.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <random>
#include <string_view>

#include "arrayport/sdk/program.hpp"

namespace arrayport::quirky {
namespace {

constexpr std::uint32_t device_count = 12;

ap_provider cpu;
std::map<ap_context*, std::uint32_t> indices;

ap_status describe(std::uint32_t index, ap_device_info* info, ap_error* error) {
  const ap_status status = cpu.describe(index < device_count ? 0 : 1, info, error);
  info->compute_units = 1;
  info->max_operands = index % 3 == 2 ? 16 : 64;
  info->max_scalars = 64;
  return status;
}

ap_status open(const ap_open_options* options, ap_context** context, ap_error* error) {
  ap_open_options first = *options;
  first.device_index = 0;
  const ap_status status = cpu.open(&first, context, error);
  if (status == AP_OK) indices[*context] = options->device_index;
  return status;
}

ap_status prepare(ap_context* context, const ap_operation* operation, ap_plan** plan,
                  ap_workspace_sizes* sizes, ap_error* error) {
  const auto is_declined = [index = indices.at(context)](const ap_instruction& instruction) {
    const unsigned opcode = instruction.opcode;
    return (index == 2 && opcode > AP_OP_FOLD_MAXIMUM && opcode < AP_OP_FIRST_ELEMENTWISE) ||
           (index == 3 && opcode == AP_OP_erf);
  };
  const std::string_view name = operation->name;
  if ((name == AP_MAP || name == AP_REDUCE) &&
      std::ranges::any_of(
          sdk::instructions_of(*static_cast<const ap_program*>(operation->parameters)),
          is_declined)) {
    std::snprintf(error->message, sizeof error->message, "declined");
    return AP_UNSUPPORTED;
  }
  return cpu.prepare(context, operation, plan, sizes, error);
}

ap_status estimate_costs(ap_context* context, ap_costs* costs, ap_error* /*error*/) {
  const std::uint32_t index = indices.at(context);
  std::mt19937 bits(index);
  const auto up_to = [&](int most_bits) { return std::exp2(bits() % (most_bits + 1)); };
  if (index == 1) {
    *costs = {sizeof *costs, 1e-3, 1, 1, 0};
  } else if (index > 3) {
    *costs = {sizeof *costs, up_to(12), up_to(8) / 16, up_to(8) / 16,
              std::uint64_t{1} << bits() % 20};
  } else {
    *costs = {sizeof *costs, 5000, 1000, 10000, 4 << 20};
  }
  return AP_OK;
}

const void* extension(const char* given) {
  static constexpr ap_costs_extension costs{sizeof costs, estimate_costs};
  const std::string_view name = given;
  if (name == AP_COSTS) return &costs;
  return name == AP_TRIM ? cpu.extension(given) : nullptr;
}

}  // namespace

extern "C" AP_EXPORT const ap_provider* arrayport_provider(const ap_host* host) {
  static ap_provider table;
  void* library = dlopen(CPU_PLUGIN, RTLD_NOW);
  if (library == nullptr) return nullptr;
  table = cpu = *reinterpret_cast<ap_entry*>(dlsym(library, AP_ENTRY_NAME))(host);
  table.describe = describe;
  table.open = open;
  table.prepare = prepare;
  table.extension = extension;
  return &table;
}

}  // namespace arrayport::quirky
