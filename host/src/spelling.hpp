// Words as people type them, and as messages show them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace arrayport {

using Words = std::span<const std::string_view>;

// Without the spaces around it, no-break ones included.
std::string_view trimmed(std::string_view text);

// Trimmed, and in lower case whatever the locale.
std::string folded(std::string_view text);

// In double quotes, on one line, and cut short if it is long.
std::string in_quotes(std::string_view text);

// The known word that `word` is probably a slip for.
std::optional<std::string_view> likely_meaning(std::string_view word, Words known);

// `unknown key "provider" (did you mean "providers"?)`, or else with the list of known words.
std::string unknown_word(std::string_view noun, std::string_view word, Words known);

}  // namespace arrayport
