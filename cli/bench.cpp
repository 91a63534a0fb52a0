#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <chrono>
#include <cmath>
#include <functional>
#include <iomanip>
#include <iostream>
#include <optional>

#include "arrayport/arrayport.hpp"
#include "commands.hpp"
#include "workloads.hpp"

namespace arrayport::cli {
namespace {

namespace json = boost::json;

// The least of a few runs, each through to a stored result. The first also compiles.
template <class Work>
double seconds_for(
    const Runtime& runtime, const Work& work, const std::function<void()>& before_each = [] {}) {
  double least = INFINITY;
  for (int run = 0; run < 5; ++run) {
    before_each();
    runtime.wait();
    const auto start = std::chrono::steady_clock::now();
    [[maybe_unused]] const auto result = work();
    runtime.wait();
    least = std::min(
        least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return least;
}

json::object bandwidths(const Runtime& runtime, double scale) {
  std::vector<double> values(std::llround(scale * (1 << 24)), 1.0);
  const auto rate = [&](int passes, const auto&... work) {
    return passes * 8e-9 * static_cast<double>(values.size()) / seconds_for(runtime, work...);
  };
  const auto uploaded = [&] { return upload<double>(runtime, {values.size(), 1}, values); };
  const Array a = uploaded();
  const Array b = uploaded();
  const Array c = uploaded();
  // Each download needs a new array, or it would be served by the copy that the last one left.
  Array fresh = a;
  const auto downloaded = [&] {
    download(fresh, std::as_writable_bytes(std::span(values)));
    return 0;
  };
  return {{"upload", rate(1, uploaded)},
          {"download", rate(1, downloaded, [&] { evaluate(fresh = a * b); })},
          {"negate", rate(2, [&] { return -a; })},
          {"triad", rate(4, [&] { return a + b * c; })},
          {"sum", rate(1, [&] { return sum(a); })}};
}

json::object latencies(const Runtime& runtime) {
  constexpr int launches = 200;
  const Array x = uniform(runtime, ElementType::f64, {64, 1});
  const auto each = [&](const auto& observe) {
    return 1e6 / launches * seconds_for(runtime, [&] {
             for (int k = 0; k < launches; ++k) observe(x + k);
             return 0;
           });
  };
  return {{"launch", each(evaluate)},
          {"launch_and_download", each([](const Array& y) { download<double>(y); })}};
}

json::object workload_times(const Runtime& runtime, std::span<const Workload> workloads,
                            double scale) {
  json::object times;
  for (const Workload& workload : workloads) {
    const Arrays inputs = workload.inputs(runtime, scale);
    times[workload.name] = 1e3 * seconds_for(runtime, [&] { return workload.run(inputs); });
  }
  return times;
}

void print(const json::object& figures, const char* unit) {
  for (const auto& [name, figure] : figures) {
    std::cout << "  " << std::left << std::setw(22) << name << std::right << std::fixed
              << std::setprecision(2) << std::setw(10) << figure.as_double() << ' ' << unit << '\n';
  }
}

}  // namespace

int bench(const BenchRequest& request) {
  const Runtime runtime;
  const DeviceInfo device = runtime.device();
  const json::object bandwidth = bandwidths(runtime, request.scale);
  const json::object latency = latencies(runtime);
  const json::object times = workload_times(runtime, fusion_workloads(), request.scale);
  const json::object library_times = workload_times(runtime, library_workloads(), request.scale);
  const std::uint64_t fallbacks = runtime.statistics().fallbacks;
  if (request.as_json) {
    std::cout << json::object{{"device", device.label()},
                              {"name", device.name},
                              {"scale", request.scale},
                              {"gigabytes_per_second", bandwidth},
                              {"microseconds", latency},
                              {"workload_milliseconds", times},
                              {"library_milliseconds", library_times},
                              {"fallbacks", fallbacks}}
              << '\n';
    return 0;
  }
  std::cout << device.label() << " (" << device.name << ")\nBytes read and written\n";
  print(bandwidth, "GB/s");
  std::cout << "Latency\n";
  print(latency, "us");
  std::cout << "Fused workloads\n";
  print(times, "ms");
  std::cout << "Library workloads\n";
  print(library_times, "ms");
  if (fallbacks > 0) std::cout << fallbacks << " operations were declined, and ran on cpu\n";
  return 0;
}

}  // namespace arrayport::cli
