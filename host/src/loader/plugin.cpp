#include "loader/plugin.hpp"

#define BOOST_DLL_USE_STD_FS
#include <link.h>

#include <algorithm>
#include <boost/dll/shared_library.hpp>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <span>
#include <sstream>

#include "loader/probe/status.h"

namespace arrayport::loader {
namespace {

// The least that the contract allows, and so what a plugin that does not say has.
constexpr std::uint32_t least_operands = 16;
constexpr std::uint32_t least_scalars = 64;

template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throw Error(ErrorCode::failed, parts...);
}

// A plugin's text may lack its terminator, and may break lines.
std::string one_line(std::span<const char> field) {
  std::string text(field.begin(), std::find(field.begin(), field.end(), '\0'));
  std::replace(text.begin(), text.end(), '\n', ' ');
  return text;
}

std::map<std::string, std::string> properties_in(std::span<const char> field) {
  std::istringstream lines(std::string(field.begin(), std::find(field.begin(), field.end(), '\0')));
  std::map<std::string, std::string> properties;
  for (std::string line; std::getline(lines, line);) {
    const std::size_t equals = line.find('=');
    if (equals != std::string::npos) properties[line.substr(0, equals)] = line.substr(equals + 1);
  }
  return properties;
}

// Boost words it as "... failed (dlerror system message: CAUSE): Bad file descriptor".
std::string cause_of(const std::system_error& error) {
  constexpr std::string_view opening = "(dlerror system message: ";
  const std::string_view text = error.what();
  const std::size_t start = text.find(opening);
  if (start == std::string_view::npos) return std::string(text);
  return std::string(text.substr(0, text.rfind(')')).substr(start + opening.size()));
}

ap_entry& find_entry(const std::string& library) {
  // Drivers keep threads and exit handlers, so their code must stay mapped.
  namespace load_mode = boost::dll::load_mode;
  const auto mode = load_mode::rtld_now | static_cast<load_mode::type>(RTLD_NODELETE);
  try {
    const boost::dll::shared_library code(library, mode);
    if (!code.has(AP_ENTRY_NAME)) fail(library, ": it does not export " AP_ENTRY_NAME);
    return code.get<ap_entry>(AP_ENTRY_NAME);
  } catch (const std::system_error& error) {
    const std::string cause = cause_of(error);
    if (cause.starts_with(library)) fail(cause);
    fail(library, ": it needs ", cause);
  }
}

void check_functions(const ap_provider& table, const std::string& library) {
  const auto require = [&](auto* function, const char* name) {
    if (function == nullptr) fail(library, ": its table has no function `", name, '`');
  };
  require(table.describe, "describe");
  require(table.open, "open");
  require(table.close, "close");
  require(table.alloc, "alloc");
  require(table.free, "free");
  require(table.write, "write");
  require(table.read, "read");
  require(table.prepare, "prepare");
  require(table.run, "run");
  require(table.release, "release");
  require(table.sync, "sync");
}

// A copy of this host's length. It outlives static destructors, which may still close devices.
const ap_provider& whole_table(const ap_provider& given) {
  static std::mutex mutex;
  static auto& tables = *new std::map<const ap_provider*, ap_provider>;
  const std::lock_guard lock(mutex);
  const auto [entry, is_new] = tables.try_emplace(&given);
  ap_provider& table = entry->second;
  if (is_new) std::memcpy(&table, &given, std::min<std::size_t>(given.struct_size, sizeof table));
  return table;
}

FoundDevice found_device(const ap_provider& table, const std::string& provider, std::uint32_t index,
                         const ap_device_info& info) {
  const auto limit = [&](std::uint32_t given, std::uint32_t least, const char* field) {
    if (given != 0 && given < least) {
      fail("device ", index, " has ", field, ' ', given, ", but the contract requires ", least);
    }
    return std::max(given, least);
  };
  const auto kind = static_cast<DeviceKind>(std::min<std::uint32_t>(info.kind, AP_DEVICE_OTHER));
  return {&table,
          {provider, index, one_line(info.name), one_line(info.architecture), kind,
           info.memory_bytes, info.largest_buffer_bytes, info.compute_units, info.element_types,
           one_line(info.problem), properties_in(info.properties)},
          limit(info.max_operands, least_operands, "max_operands"),
          limit(info.max_scalars, least_scalars, "max_scalars")};
}

}  // namespace

void check_not_cut_short(const std::string& library) {
  std::ifstream file(library, std::ios::binary);
  ElfW(Ehdr) header{};
  file.read(reinterpret_cast<char*>(&header), sizeof header);
  if (!file || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
      header.e_ehsize != sizeof header)
    return;
  const std::uint64_t needed = header.e_shoff + std::uint64_t{header.e_shnum} * header.e_shentsize;
  const auto size = static_cast<std::uint64_t>(file.seekg(0, std::ios::end).tellg());
  if (size < needed) fail(library, ": it is cut short, at ", size, " of ", needed, " bytes");
}

const ap_provider& load_plugin(const std::string& library, const ap_host& services) {
  const ap_provider* given = find_entry(library)(&services);
  if (given == nullptr) fail(library, ": " AP_ENTRY_NAME " returned no table");
  const ap_provider& table = whole_table(*given);
  if (table.contract_version != AP_CONTRACT_VERSION) {
    fail(library, ": it was built for contract version ", table.contract_version,
         ", but this host has version ", AP_CONTRACT_VERSION);
  }
  check_functions(table, library);
  return table;
}

std::vector<FoundDevice> describe_devices(const ap_provider& table, const std::string& provider) {
  std::vector<FoundDevice> devices;
  for (std::uint32_t index = 0; index <= AP_MOST_DEVICES; ++index) {
    ap_device_info info{};
    info.struct_size = sizeof info;
    ap_error error{};
    if (const ap_status status = table.describe(index, &info, &error); status != AP_OK) {
      if (index > 0) return devices;
      throw Error(status == AP_DEVICE_LOST ? ErrorCode::device_lost : ErrorCode::failed,
                  error.message[0] != '\0' ? one_line(error.message) : "it has no device");
    }
    devices.push_back(found_device(table, provider, index, info));
  }
  fail("it describes more than ", int{AP_MOST_DEVICES}, " devices");
}

}  // namespace arrayport::loader
