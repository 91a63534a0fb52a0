#pragma once

#include <boost/json/fwd.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "arrayport/element_type.hpp"
#include "spelling.hpp"

namespace arrayport {

// A JSON value that knows its place, so that every complaint about it can say where it stands.
// Asking for the wrong kind of value is such a complaint.
class Json {
 public:
  enum class Dialect : std::uint8_t {
    strict,
    by_hand,  // with comments and trailing commas; a text with no value is an empty object
  };

  // Errors, now and later, have this `code` and begin with the name of the `source`.
  static Json parse(std::string_view text, Dialect dialect, std::string source, ErrorCode code);

  bool is_null() const;
  bool is_string() const;

  std::string_view string() const;
  bool boolean() const;
  double number() const;
  // Whole numbers, however they are written: 8e9 is one.
  std::int64_t integer() const;
  std::uint64_t natural() const;
  // Which of these words the string is.
  std::size_t position_among(Words known) const;
  ElementType element_type() const;
  std::vector<Json> elements() const;
  std::vector<std::pair<std::string_view, Json>> members() const;

  void allow_keys(Words known) const;
  std::optional<Json> find(std::string_view key) const;
  Json at(std::string_view key) const;

  std::string serialize() const;
  // "config.json: providers[1]"
  std::string place() const;

  template <class... Parts>
  [[noreturn]] void reject(const Parts&... parts) const {
    throw Error(document_->code, place(), ": ", parts...);
  }

 private:
  struct Document {
    std::string source;
    ErrorCode code;
    std::shared_ptr<const boost::json::value> root;
  };

  Json(std::shared_ptr<const Document> document, const boost::json::value& value, std::string path);

  Json member(std::string_view key, const boost::json::value& value) const;
  const boost::json::object& object() const;
  [[noreturn]] void expected(std::string_view what) const;

  std::shared_ptr<const Document> document_;
  const boost::json::value* value_;
  std::string path_;
};

}  // namespace arrayport
