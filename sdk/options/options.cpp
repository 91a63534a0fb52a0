#include <algorithm>
#include <boost/json/src.hpp>  // compiled in, so that a plugin depends on no version of Boost

#include "arrayport/error.hpp"
#include "arrayport/provider_options.hpp"

namespace arrayport {
namespace {

std::string listed(std::span<const std::string_view> words) {
  std::string text;
  for (const std::string_view word : words) {
    text.append(text.empty() ? "\"" : ", \"").append(word).append("\"");
  }
  return text;
}

}  // namespace

ProviderOptions::ProviderOptions(std::string_view json,
                                 std::initializer_list<std::string_view> known) {
  std::error_code malformed;
  const boost::json::value root = boost::json::parse(json, malformed);
  if (malformed || !root.is_object()) {
    throw Error(ErrorCode::invalid, "options must be a JSON object, not ", json);
  }
  for (const auto& entry : root.get_object()) {
    const std::string_view key = entry.key();
    if (std::find(known.begin(), known.end(), key) == known.end()) {
      throw Error(ErrorCode::invalid, "unknown option \"", key, "\" (it has ",
                  known.size() == 0 ? "no options" : listed(known), ')');
    }
    values_.emplace(key, serialize(entry.value()));
  }
}

std::optional<std::int64_t> ProviderOptions::whole_number(std::string_view key, std::int64_t least,
                                                          std::int64_t most) const {
  const auto found = values_.find(key);
  if (found == values_.end()) return std::nullopt;
  std::error_code not_whole;
  const auto number = boost::json::parse(found->second).to_number<std::int64_t>(not_whole);
  if (not_whole || number < least || number > most) {
    throw Error(ErrorCode::invalid, "option \"", key, "\" must be a whole number from ", least,
                " to ", most, ", not ", found->second);
  }
  return number;
}

std::optional<std::size_t> ProviderOptions::choice(std::string_view key,
                                                   std::span<const std::string_view> words) const {
  const auto found = values_.find(key);
  if (found == values_.end()) return std::nullopt;
  for (std::size_t k = 0; k < words.size(); ++k) {
    if (found->second == listed(words.subspan(k, 1))) return k;
  }
  throw Error(ErrorCode::invalid, "option \"", key, "\" must be one of ", listed(words), ", not ",
              found->second);
}

}  // namespace arrayport
