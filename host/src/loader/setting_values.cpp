#include "loader/setting_values.hpp"

#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "arrayport/error.hpp"
#include "spelling.hpp"

namespace arrayport::loader {
namespace {

template <class... Parts>
[[noreturn]] void reject(const Typed& value, const Parts&... parts) {
  throw Error(ErrorCode::bad_config, value.place, ": ", parts...);
}

bool is_provider_name(std::string_view text) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789_-";
  return !text.empty() && text.find_first_not_of(allowed) == std::string_view::npos;
}

// "kB" is 1000 bytes. "KiB" is 1024, and so is "K", as for the GNU tools.
std::optional<long double> bytes_in(std::string_view unit) {
  if (unit.empty() || unit == "b" || unit == "bytes") return 1;
  const std::size_t prefix = std::string_view("kmgt").find(unit.front());
  const std::string_view rest = unit.substr(1);
  if (prefix == std::string_view::npos) return std::nullopt;
  if (rest == "b") return std::pow(1000.0L, prefix + 1);
  if (rest.empty() || rest == "i" || rest == "ib") return std::pow(1024.0L, prefix + 1);
  return std::nullopt;
}

}  // namespace

Typed typed(const Json& string) { return {std::string(string.string()), string.place()}; }

std::optional<Typed> variable(const char* name) {
  const char* text = std::getenv(name);
  if (text == nullptr || trimmed(text).empty()) return std::nullopt;
  return Typed{text, name};
}

std::string parse_provider_name(const Typed& value) {
  std::string name = folded(value.text);
  if (!is_provider_name(name)) {
    reject(value, "expected a name of letters, digits, _ and -, got ", in_quotes(value.text));
  }
  return name;
}

ProviderChoice parse_provider_choice(const Typed& value) {
  const std::size_t colon = value.text.find(':');
  ProviderChoice choice{folded(value.text.substr(0, colon)), {}};
  const auto malformed = [&] {
    reject(value, R"(expected one provider, such as "cpu", "opencl:1" or "cuda:0,1", got )",
           in_quotes(value.text));
  };
  if (!is_provider_name(choice.provider)) malformed();
  if (colon == std::string::npos) return choice;

  std::istringstream numbers(value.text.substr(colon + 1) + ',');
  for (std::string number; std::getline(numbers, number, ',');) {
    const std::string_view digits = trimmed(number);
    std::uint32_t index = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), index);
    if (error != std::errc{} || end != digits.end()) malformed();
    if (std::count(choice.devices.begin(), choice.devices.end(), index) != 0) {
      reject(value, in_quotes(value.text), " names device ", index, " twice");
    }
    choice.devices.push_back(index);
  }
  return choice;
}

FallbackPolicy parse_fallback_policy(const Typed& value) {
  constexpr std::array<std::string_view, 3> names{"allow", "warn", "error"};
  const auto* found = std::find(names.begin(), names.end(), folded(value.text));
  if (found == names.end()) reject(value, unknown_word("policy", value.text, names));
  return static_cast<FallbackPolicy>(found - names.begin());
}

std::uint64_t parse_byte_size(const Typed& value) {
  const std::string text = folded(value.text);
  const char* const end = text.data() + text.size();
  long double number = 0;  // holds every 64-bit count exactly
  const auto [unit_start, error] = std::from_chars(text.data(), end, number);
  const auto unit = bytes_in(trimmed({unit_start, end}));
  if (error != std::errc{} || !unit) {
    reject(value, R"(expected a size, such as 1048576, "512MiB" or "1.5 GB", got )",
           in_quotes(value.text));
  }
  const long double bytes = std::round(number * *unit);
  if (!(bytes >= 1 && bytes < 0x1p63L)) {
    reject(value, "expected a size from 1 to 2^63 - 1 bytes, got ", in_quotes(value.text));
  }
  return static_cast<std::uint64_t>(bytes);
}

std::filesystem::path parse_path(const Typed& value, const std::filesystem::path& base) {
  const std::string text(trimmed(value.text));
  if (text.empty() || text.find('\0') != std::string::npos) {
    reject(value, "expected a path, got ", in_quotes(text));
  }
  if (text == "~" || text.starts_with("~/")) {
    const auto home = home_folder();
    if (!home) reject(value, "there is no home folder for ", in_quotes(text));
    return std::filesystem::path(home->string() + text.substr(1)).lexically_normal();
  }
  if (text.starts_with('~') || text.starts_with('$')) {
    reject(value, "only ~/ is expanded, so write ", in_quotes(text), " in full");
  }
  std::error_code error;
  const auto path = std::filesystem::absolute(base / text, error);
  if (error) reject(value, in_quotes(text), ": ", error.message());
  return path.lexically_normal();
}

std::optional<std::filesystem::path> home_folder() {
  if (const auto home = variable("HOME"); home && home->text.starts_with('/')) return home->text;
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> strings{};
  getpwuid_r(getuid(), &entry, strings.data(), strings.size(), &found);
  if (found == nullptr || entry.pw_dir[0] != '/') return std::nullopt;
  return entry.pw_dir;
}

}  // namespace arrayport::loader
