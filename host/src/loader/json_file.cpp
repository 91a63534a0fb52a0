#include "loader/json_file.hpp"

#include <iconv.h>

#include <cerrno>
#include <fstream>
#include <system_error>

namespace arrayport::loader {
namespace {

constexpr std::size_t max_bytes = std::size_t{1} << 20;

std::string read_bytes(const std::string& file) {
  std::ifstream in(file, std::ios::binary);
  std::string bytes;
  for (char block[4096]; in && bytes.size() <= max_bytes;) {
    bytes.append(block, in.read(block, sizeof block).gcount());
  }
  if (bytes.size() > max_bytes) throw Error(ErrorCode::bad_config, file, ": larger than 1 MiB");
  if (!in.eof()) {
    throw Error(ErrorCode::bad_config, file, ": ", std::generic_category().message(errno));
  }
  return bytes;
}

std::string from_utf16(std::string bytes, const std::string& file) {
  std::string text(2 * bytes.size(), '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) != -1) {
    iconv(converter, &in, &unread, &out, &room);
    iconv_close(converter);
  }
  if (unread != 0) {
    throw Error(ErrorCode::bad_config, file, ": cannot be read as UTF-16; save it as UTF-8");
  }
  text.resize(text.size() - room);
  return text;
}

}  // namespace

Json read_json_file(const std::filesystem::path& file) {
  std::string text = read_bytes(file);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    text = from_utf16(std::move(text), file);
  }
  if (constexpr std::string_view mark = "\uFEFF"; text.starts_with(mark))
    text.erase(0, mark.size());
  return Json::parse(text, Json::Dialect::by_hand, file, ErrorCode::bad_config);
}

}  // namespace arrayport::loader
