#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <iostream>

#include "commands.hpp"
#include "loader/registry.hpp"
#include "loader/setting_values.hpp"

namespace arrayport::cli {
namespace {

namespace json = boost::json;

std::string for_the_shell(std::string_view word) {
  std::string text = "'";
  for (const char c : word) text += c == '\'' ? "'\\''" : std::string(1, c);
  return text + '\'';
}

std::string reproduction(const CheckRequest& request, const conformance::Finding& finding) {
  const conformance::Settings& settings = request.settings;
  std::string command = "arrayport check " + for_the_shell(request.provider);
  if (settings.full) command += " --full";
  if (settings.max_points != UINT64_MAX)
    command += " --max-points " + std::to_string(settings.max_points);
  if (!request.options.empty()) command += " --options " + for_the_shell(request.options);
  return command + " --case " + finding.name;
}

void print_json(const CheckRequest& request, const DeviceInfo& device,
                const conformance::Report& report) {
  json::array failures;
  for (const conformance::Finding& finding : report.failed) {
    failures.push_back(json::object{{"case", finding.name},
                                    {"problem", finding.problem},
                                    {"reproduce", reproduction(request, finding)}});
  }
  json::array declined;
  for (const conformance::Finding& finding : report.declined) declined.emplace_back(finding.name);
  std::cout << json::object{{"device", device.label()},    {"name", device.name},
                            {"passed", report.passed},     {"failed", failures.size()},
                            {"declined", declined.size()}, {"failures", failures},
                            {"declined_cases", declined}}
            << '\n';
}

void print_text(const CheckRequest& request, const DeviceInfo& device,
                const conformance::Report& report) {
  for (const conformance::Finding& finding : report.failed) {
    std::cout << "FAILED " << reproduction(request, finding) << "  # " << finding.problem << '\n';
  }
  std::cout << device.label() << " (" << device.name << "): " << report.passed << " passed, "
            << report.failed.size() << " failed, " << report.declined.size() << " declined\n";
}

}  // namespace

int check(CheckRequest request) {
  const Config config = load_config();
  loader::Registry registry(config, conformance::host_services());
  const bool is_manifest =
      request.provider.ends_with(".json") || request.provider.find('/') != std::string::npos;
  const loader::FoundDevice device =
      registry.find(is_manifest ? ProviderChoice{registry.add(request.provider), {}}
                                : loader::parse_provider_choice({request.provider, "PROVIDER"}));

  conformance::Settings& settings = request.settings;
  settings.device = device.info.index;
  settings.cache_dir = config.cache_dir;
  const auto configured = config.options.find(device.info.provider);
  if (configured != config.options.end()) settings.options_json = configured->second;
  if (!request.options.empty()) settings.options_json = request.options;

  const conformance::Report report = conformance::check(*device.table, settings);
  if (report.passed == 0 && report.failed.empty() && report.declined.empty()) {
    throw Error(ErrorCode::invalid, "check: no case matches ",
                settings.only.empty() ? "--max-points" : settings.only.front());
  }
  (request.as_json ? print_json : print_text)(request, device.info, report);
  return report.failed.empty() ? 0 : 1;
}

}  // namespace arrayport::cli
