#include "json_syntax.hpp"

#include <algorithm>
#include <boost/json/basic_parser_impl.hpp>
#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "spelling.hpp"

namespace arrayport {
namespace {

namespace json = boost::json;
using boost::system::error_code;

// A handler for Boost's parser that stops at a repeated key, and ignores all else.
struct KeyWatcher {
  static constexpr std::size_t max_array_size = SIZE_MAX;
  static constexpr std::size_t max_object_size = SIZE_MAX;
  static constexpr std::size_t max_key_size = SIZE_MAX;
  static constexpr std::size_t max_string_size = SIZE_MAX;

  std::vector<std::set<std::string>> open_objects;
  std::string key;
  std::optional<std::string> repeated;

  bool on_object_begin(error_code& /*error*/) {
    open_objects.emplace_back();
    return true;
  }
  bool on_object_end(std::size_t /*size*/, error_code& /*error*/) {
    open_objects.pop_back();
    return true;
  }
  bool on_key_part(json::string_view part, std::size_t /*size*/, error_code& /*error*/) {
    key.append(part.data(), part.size());
    return true;
  }
  bool on_key(json::string_view part, std::size_t size, error_code& error) {
    on_key_part(part, size, error);
    const auto [entry, is_new] = open_objects.back().insert(std::exchange(key, {}));
    if (!is_new) {
      repeated = *entry;
      error = json::error::syntax;
    }
    return is_new;
  }

  // Boost passes some texts as braced lists, whose type cannot be deduced.
  static constexpr auto skip = [](const auto&...) { return true; };
  static constexpr auto skip_text = [](json::string_view, const auto&...) { return true; };
  static constexpr auto skip_number = [](auto, json::string_view, const auto&) { return true; };
  static constexpr auto on_document_begin = skip, on_document_end = skip, on_array_begin = skip,
                        on_array_end = skip, on_bool = skip, on_null = skip;
  static constexpr auto on_string_part = skip_text, on_string = skip_text,
                        on_number_part = skip_text, on_comment_part = skip_text,
                        on_comment = skip_text;
  static constexpr auto on_int64 = skip_number, on_uint64 = skip_number, on_double = skip_number;
};

// Boost 1.81 loses its place at a value that starts with a slash, unless it is fed byte by byte.
std::size_t find_error_slowly(std::string_view text, const json::parse_options& options) {
  json::basic_parser<KeyWatcher> parser(options);
  error_code error;
  for (std::size_t at = 0; at < text.size(); ++at) {
    parser.write_some(true, &text[at], 1, error);
    if (error) return at;
  }
  return text.size();
}

}  // namespace

std::optional<SyntaxError> find_syntax_error(std::string_view text,
                                             const json::parse_options& options) {
  json::basic_parser<KeyWatcher> parser(options);
  error_code error;
  std::size_t offset = parser.write_some(false, text.data(), text.size(), error);
  if (!error && offset == text.size()) return std::nullopt;
  if (offset > text.size()) offset = find_error_slowly(text, options);

  const std::string_view before = text.substr(0, offset);
  const std::size_t line_start = before.rfind('\n') + 1;
  const std::string_view line = text.substr(line_start, text.find('\n', offset) - line_start);
  const auto message = [&]() -> std::string {
    if (const auto& key = parser.handler().repeated) return "duplicate key " + in_quotes(*key);
    if (error == json::error::too_deep) {
      return "nested more than " + std::to_string(options.max_depth) + " levels deep";
    }
    if (error == json::error::incomplete) return "the text ends before its JSON value does";
    return "not valid JSON in UTF-8, at " + in_quotes(trimmed(line.substr(offset - line_start)));
  };
  const auto lines_before =
      static_cast<std::size_t>(std::count(before.begin(), before.end(), '\n'));
  return SyntaxError{lines_before + 1, offset - line_start + 1, message()};
}

}  // namespace arrayport
