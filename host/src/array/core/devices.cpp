#include "arrayport/devices.hpp"

#include "array/calls/routine_call.hpp"
#include "array/core/scope.hpp"

namespace arrayport {

std::vector<DeviceStatistics> device_statistics(const Runtime& runtime) {
  const Scope scope(graph_of(runtime));
  std::vector<DeviceStatistics> all;
  for (device::Device& device : graph_of(runtime).devices.opened()) {
    all.push_back(device.context.statistics());
  }
  return all;
}

bool has_cuda_memory(const Runtime& runtime) {
  const Scope scope(graph_of(runtime));
  return graph_of(runtime).devices.selected().context.has_cuda_memory();
}

Array edit_in_cuda_memory(const Array& x, const std::function<void(void*)>& edit) {
  const CheckedScope scope(x);
  Array copy = private_copy(x);
  if (x.count() == 0) {
    edit(nullptr);
    return copy;
  }
  device::Device& device = graph_of(x).devices.selected();
  device.context.lend(node_of(copy).data->to_write(device.memory)->handle(), edit);
  return copy;
}

}  // namespace arrayport
