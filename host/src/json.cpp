#include "json.hpp"

#include <algorithm>
#include <array>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "json_syntax.hpp"

namespace arrayport {

namespace json = boost::json;

Json Json::parse(std::string_view text, Dialect dialect, std::string source, ErrorCode code) {
  json::parse_options options;
  options.max_depth = 32;
  options.allow_comments = options.allow_trailing_commas = dialect == Dialect::by_hand;
  std::string whole(text);
  if (dialect == Dialect::by_hand) {
    whole += '\n';  // which ends a comment on the last line
    if (const bool has_no_value = !find_syntax_error(whole + "{}", options); has_no_value) {
      whole = "{}";
    }
  }
  if (const auto error = find_syntax_error(whole, options)) {
    throw Error(code, source, ':', error->line, ':', error->column, ": ", error->message);
  }
  const auto root = std::make_shared<const json::value>(json::parse(whole, {}, options));
  return {std::make_shared<const Document>(Document{std::move(source), code, root}), *root, ""};
}

Json::Json(std::shared_ptr<const Document> document, const json::value& value, std::string path)
    : document_(std::move(document)), value_(&value), path_(std::move(path)) {}

bool Json::is_null() const { return value_->is_null(); }
bool Json::is_string() const { return value_->is_string(); }

std::string_view Json::string() const {
  if (!is_string()) expected("a string");
  return value_->get_string();
}

bool Json::boolean() const {
  if (!value_->is_bool()) expected("true or false");
  return value_->get_bool();
}

double Json::number() const {
  if (!value_->is_number()) expected("a number");
  return value_->to_number<double>();
}

std::int64_t Json::integer() const {
  std::error_code error;
  const auto number = value_->to_number<std::int64_t>(error);
  if (error) expected("a whole number");
  return number;
}

std::uint64_t Json::natural() const {
  std::error_code error;
  const auto number = value_->to_number<std::uint64_t>(error);
  if (error) expected("a whole number from 0 to 2^64 - 1");
  return number;
}

std::size_t Json::position_among(Words known) const {
  const auto found = std::find(known.begin(), known.end(), string());
  if (found == known.end()) reject(unknown_word("value", string(), known));
  return found - known.begin();
}

ElementType Json::element_type() const {
  std::array<std::string_view, element_types.size()> names;
  std::transform(element_types.begin(), element_types.end(), names.begin(),
                 [](const ElementInfo& row) { return row.name; });
  return element_types[position_among(names)].type;
}

std::vector<Json> Json::elements() const {
  if (!value_->is_array()) expected("a list");
  std::vector<Json> result;
  for (const json::value& element : value_->get_array()) {
    result.push_back({document_, element, path_ + '[' + std::to_string(result.size()) + ']'});
  }
  return result;
}

std::vector<std::pair<std::string_view, Json>> Json::members() const {
  std::vector<std::pair<std::string_view, Json>> result;
  for (const auto& pair : object()) {
    result.emplace_back(pair.key(), member(pair.key(), pair.value()));
  }
  return result;
}

void Json::allow_keys(Words known) const {
  for (const auto& pair : object()) {
    const std::string_view key = pair.key();
    if (std::find(known.begin(), known.end(), key) == known.end()) {
      reject(unknown_word("key", key, known));
    }
  }
}

std::optional<Json> Json::find(std::string_view key) const {
  const json::value* found = object().if_contains(key);
  if (found == nullptr) return std::nullopt;
  return member(key, *found);
}

Json Json::at(std::string_view key) const {
  if (auto found = find(key)) return *std::move(found);
  reject("missing key ", in_quotes(key));
}

std::string Json::serialize() const { return json::serialize(*value_); }

std::string Json::place() const {
  return path_.empty() ? document_->source : document_->source + ": " + path_;
}

Json Json::member(std::string_view key, const json::value& value) const {
  return {document_, value, (path_.empty() ? "" : path_ + '.') + std::string(key)};
}

const json::object& Json::object() const {
  if (!value_->is_object()) expected("an object");
  return value_->get_object();
}

void Json::expected(std::string_view what) const {
  if (value_->is_array()) reject("expected ", what, ", got a list");
  if (value_->is_object()) reject("expected ", what, ", got an object");
  reject("expected ", what, ", got ", is_string() ? in_quotes(value_->get_string()) : serialize());
}

}  // namespace arrayport
