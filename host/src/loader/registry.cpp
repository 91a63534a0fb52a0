#include "loader/registry.hpp"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <span>

#include "loader/local_rank.hpp"
#include "loader/manifest.hpp"
#include "loader/plugin.hpp"
#include "loader/probe.hpp"
#include "loader/setting_values.hpp"
#include "spelling.hpp"

namespace arrayport::loader {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view cpu_provider = "cpu";

struct Provider {
  fs::path file;
  Manifest manifest;
  std::optional<std::vector<FoundDevice>> devices{};  // once it has been loaded
  std::string problem{};
  bool is_faulty = false;  // its driver crashed, or has a GPU that it cannot start
};

// Higher is better.
int merit(const FoundDevice& device) {
  return (device.info.problem.empty() ? 4 : 0) + (device.info.has(ElementType::f64) ? 2 : 0) +
         (device.info.kind == DeviceKind::gpu ? 1 : 0);
}

std::string in_words(const DeviceInfo& device, std::string_view problem) {
  return device.label().append(" (").append(device.name).append("): ").append(problem);
}

// One pass over the choices, and what went wrong with them.
struct Attempts {
  const std::function<void(const ProviderChoice&)>& select;
  std::vector<std::string> failures{};
  std::vector<std::string> passed_over{};  // those that concern a GPU
};

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(text.empty() ? "" : separator).append(part);
  return text;
}

}  // namespace

struct Registry::State {
  Config config;
  const ap_host& services;
  std::vector<Provider> providers{};  // highest priority first
  std::vector<ProviderReport> broken{};

  Provider* named(std::string_view name) {
    const auto found = std::find_if(providers.begin(), providers.end(),
                                    [&](const Provider& p) { return p.manifest.name == name; });
    return found == providers.end() ? nullptr : &*found;
  }

  std::vector<std::string_view> names() const {
    std::vector<std::string_view> result;
    for (const Provider& provider : providers) result.emplace_back(provider.manifest.name);
    return result;
  }

  void insert(const fs::path& file, const Manifest& manifest) {
    const auto lower = [&](const Provider& p) { return p.manifest.priority < manifest.priority; };
    providers.insert(std::find_if(providers.begin(), providers.end(), lower), {file, manifest});
  }

  void scan_manifest(const fs::path& file) {
    try {
      const Manifest manifest = read_manifest(file);
      if (const Provider* first = named(manifest.name)) {
        broken.push_back({manifest.name,
                          file,
                          {},
                          file.native() + ": the name " + in_quotes(manifest.name) +
                              " is taken by " + first->file.native()});
      } else {
        insert(file, manifest);
      }
    } catch (const Error& error) {
      broken.push_back({"", file, {}, error.what()});
    }
  }

  void scan_folder(const fs::path& folder) {
    try {
      for (const fs::path& file : manifests_in(folder)) scan_manifest(file);
    } catch (const Error& error) {
      broken.push_back({"", folder, {}, error.what()});
    }
  }

  // If only GPUs matter, a plugin that has none is left unloaded: starting a driver is slow.
  std::span<FoundDevice> devices_of(Provider& provider, bool only_gpus_matter = false) const {
    if (provider.devices) return *provider.devices;
    provider.problem.clear();
    const std::string library = provider.manifest.library;
    try {
      check_not_cut_short(library);
      const Probe found = provider.manifest.name == cpu_provider ? Probe{} : probe(library);
      if (!found.crash.empty()) {
        throw Error(ErrorCode::device_lost, "its driver crashed while listing devices (",
                    found.crash,
                    "); reinstall the driver, or set ARRAYPORT_PROVIDER=cpu to do without it");
      }
      if (only_gpus_matter && !found.may_have_gpu) return {};
      const ap_provider& table = load_plugin(library, services);
      return provider.devices.emplace(describe_devices(table, provider.manifest.name));
    } catch (const Error& error) {
      provider.problem = error.what();
      provider.is_faulty = error.code() == ErrorCode::device_lost;
      return provider.devices.emplace();
    }
  }

  FoundDevice& find(const ProviderChoice& choice) {
    Provider* provider = named(choice.provider);
    if (provider == nullptr) throw Error(ErrorCode::unsupported, why_missing(choice.provider));
    // What kept it from starting may have passed.
    if (!provider->problem.empty() && !provider->is_faulty) provider->devices.reset();
    const std::span devices = devices_of(*provider);
    if (devices.empty())
      throw Error(ErrorCode::unsupported, choice.provider, ": ", provider->problem);
    for (const std::uint32_t index : choice.devices) {
      if (index >= devices.size()) {
        throw Error(ErrorCode::unsupported, choice.provider, ": there is no device ", index,
                    "; the last is ", devices.back().info.label());
      }
    }
    if (!choice.devices.empty()) return devices[choice.devices.front()];
    return *std::max_element(devices.begin(), devices.end(),
                             [](const auto& a, const auto& b) { return merit(a) < merit(b); });
  }

  // The ranks of one machine take the named devices in turn, or else those as good as the best.
  ProviderChoice for_this_rank(const ProviderChoice& choice) {
    const auto rank = local_rank();
    if (!rank) return choice;
    const int best = merit(find(choice));
    std::vector<std::uint32_t> indices = choice.devices;
    for (const FoundDevice& device : devices_of(*named(choice.provider))) {
      if (choice.devices.empty() && merit(device) == best) indices.push_back(device.info.index);
    }
    return {choice.provider, {indices[*rank % indices.size()]}};
  }

  bool attempt(const ProviderChoice& wanted, Attempts& attempts) {
    DeviceInfo* device = nullptr;
    try {
      const ProviderChoice choice = for_this_rank(wanted);
      device = &find(choice).info;
      attempts.select(choice);
      if (choice.devices.size() <= 1) device->problem.clear();
      return true;
    } catch (const Error& error) {
      // Bad options are the user's to mend; trying the next provider would hide them.
      if (error.code() == ErrorCode::invalid) throw Error(ErrorCode::bad_config, error.what());
      const std::string& failure = attempts.failures.emplace_back(error.what());
      if (device != nullptr) {
        const std::string prefix = device->label() + ": ";
        if (failure.starts_with(prefix)) device->problem = failure.substr(prefix.size());
        if (device->kind != DeviceKind::gpu) return false;
        attempts.passed_over.push_back(
            failure.starts_with(prefix) ? in_words(*device, device->problem) : failure);
      } else if (const Provider* provider = named(wanted.provider);
                 provider != nullptr && provider->is_faulty) {
        attempts.passed_over.push_back(failure);
      }
      return false;
    }
  }

  bool attempt_gpus_then_cpu(Attempts& attempts) {
    std::vector<std::string> without_f64;
    for (Provider& provider : providers) {
      const std::string& name = provider.manifest.name;
      if (name == cpu_provider) continue;
      std::vector<std::uint32_t> gpus;
      for (const FoundDevice& device : devices_of(provider, true)) {
        const DeviceInfo& info = device.info;
        if (info.kind != DeviceKind::gpu) continue;
        if (info.has(ElementType::f64)) {
          gpus.push_back(info.index);
        } else {
          without_f64.push_back(in_words(
              info,
              "it has no double precision; to use it, set ARRAYPORT_PROVIDER=" + info.label()));
        }
      }
      if (provider.is_faulty) attempts.passed_over.push_back(name + ": " + provider.problem);
      for (std::size_t turn = 0; turn < gpus.size(); ++turn) {
        const std::uint32_t index = gpus[(local_rank().value_or(0) + turn) % gpus.size()];
        if (attempt({name, {index}}, attempts)) return true;
      }
    }
    attempts.passed_over.insert(attempts.passed_over.end(), without_f64.begin(), without_f64.end());
    return attempt({std::string(cpu_provider), {}}, attempts);
  }

  // A provider that is simply not installed is no mistake: one file may serve many machines.
  void check_spelling(const std::string& key, const std::string& name) {
    if (named(name) != nullptr || !likely_meaning(name, names())) return;
    const auto origin = config.origins.find(key);
    throw Error(ErrorCode::bad_config, origin == config.origins.end() ? key : origin->second, ": ",
                unknown_word("provider", name, names()));
  }

  std::string why_missing(const std::string& name) const {
    std::string reason = unknown_word("provider", name, names());
    for (const ProviderReport& report : broken) {
      if (fs::path(report.manifest).stem() == name) return name + ": " + report.problem;
      if (report.name.empty()) reason += "; " + report.problem;
    }
    return reason;
  }
};

Registry::Registry(const Config& config, const ap_host& services)
    : state_(std::make_unique<State>(State{config, services})) {
  std::vector<fs::path> folders(config.plugin_paths.begin(), config.plugin_paths.end());
  folders.push_back(installed_plugin_folder());
  std::set<fs::path> seen;
  for (const fs::path& folder : folders) {
    std::error_code missing;
    const fs::path real = fs::canonical(folder, missing);
    if (missing || seen.insert(real).second) state_->scan_folder(missing ? folder : real);
  }
}

Registry::~Registry() = default;

std::string Registry::add(const std::string& manifest) {
  const fs::path file = parse_path({manifest, "manifest"}, {});
  const Manifest added = read_manifest(file);
  std::erase_if(state_->providers,
                [&](const Provider& p) { return p.manifest.name == added.name; });
  state_->insert(file, added);
  return added.name;
}

std::vector<ProviderReport> Registry::reports() {
  std::vector<ProviderReport> result;
  for (Provider& provider : state_->providers) {
    std::vector<DeviceInfo> devices;
    for (const FoundDevice& device : state_->devices_of(provider)) devices.push_back(device.info);
    result.push_back({provider.manifest.name, provider.file, std::move(devices), provider.problem});
  }
  result.insert(result.end(), state_->broken.begin(), state_->broken.end());
  return result;
}

std::string Registry::choose(const std::function<void(const ProviderChoice&)>& select) {
  const Config& config = state_->config;
  for (const auto& [name, options] : config.options) state_->check_spelling("options", name);
  for (const auto& choice : config.providers) state_->check_spelling("providers", choice.provider);

  Attempts attempts{select};
  const auto succeeds = [&](const auto& choice) { return state_->attempt(choice, attempts); };
  if (config.providers.empty()
          ? state_->attempt_gpus_then_cpu(attempts)
          : std::any_of(config.providers.begin(), config.providers.end(), succeeds)) {
    return joined(attempts.passed_over, "\nand ");
  }
  throw Error(ErrorCode::failed, "no provider could start: ", joined(attempts.failures, "; "));
}

FoundDevice Registry::find(const ProviderChoice& choice) { return state_->find(choice); }

}  // namespace arrayport::loader
