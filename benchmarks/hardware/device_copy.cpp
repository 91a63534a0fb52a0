// device-copy DEVICE SCALE: the bandwidth of the driver's own copy within one GPU, as JSON.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <string>

#include "driver.hpp"

namespace arrayport::cuda {
namespace {

double gigabytes_per_second(int ordinal, std::size_t bytes) {
  CUdevice device = 0;
  AP_CUDA(cuDeviceGet, &device, ordinal);
  const Context context(device);
  const Context::Current current(context);
  void* library = driver().library;
  AP_LOADED(cuMemcpyDtoDAsync);  // NOLINT(readability-identifier-naming)
  CUstream stream = nullptr;
  CUdeviceptr memory = 0;
  AP_CUDA(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
  AP_CUDA(cuMemAlloc, &memory, 2 * bytes);

  double least = INFINITY;
  for (int run = 0; run < 10; ++run) {
    const auto start = std::chrono::steady_clock::now();
    check("cuMemcpyDtoDAsync", cuMemcpyDtoDAsync(memory, memory + bytes, bytes, stream));
    AP_CUDA(cuStreamSynchronize, stream);
    least = std::min(
        least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return 2e-9 * static_cast<double>(bytes) / least;
}

}  // namespace
}  // namespace arrayport::cuda

int main(int count, char** words) {
  try {
    if (count != 3) throw std::invalid_argument("give a device and a scale");
    // As much traffic as the triad of `arrayport bench`.
    const auto bytes = static_cast<std::size_t>(std::stod(words[2]) * (1 << 20)) * 256;
    const double rate = arrayport::cuda::gigabytes_per_second(std::stoi(words[1]), bytes);
    std::cout << R"({"gigabytes_per_second":)" << rate << "}\n";
  } catch (const std::exception& error) {
    std::cerr << "device-copy: " << error.what() << '\n';
    return 1;
  }
}
