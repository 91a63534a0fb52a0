#pragma once

#include <boost/json/parse_options.hpp>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace arrayport {

struct SyntaxError {
  std::size_t line;
  std::size_t column;
  std::string message;
};

// The first fault in a JSON text. A repeated key is one, since either value may be the one meant.
std::optional<SyntaxError> find_syntax_error(std::string_view text,
                                             const boost::json::parse_options& options);

}  // namespace arrayport
