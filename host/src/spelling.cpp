#include "spelling.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include <vector>

namespace arrayport {
namespace {

constexpr std::size_t longest_quote = 60;

// Insertions, deletions, replacements and swaps of neighbours each count as one.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> previous;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> before_previous = std::exchange(previous, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], before_previous[j - 2] + 1);
      }
    }
  }
  return row.back();
}

bool continues_a_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::array<std::string_view, 6> spaces{" ", "\t", "\r", "\n", "\u00A0", "\u202F"};
  for (std::size_t before = 0; std::exchange(before, text.size()) != text.size();) {
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string folded(std::string_view text) {
  std::string result(trimmed(text));
  for (char& letter : result) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return result;
}

std::string in_quotes(std::string_view text) {
  std::size_t length = std::min(text.size(), longest_quote);
  while (length > 0 && length < text.size() && continues_a_character(text[length])) --length;
  std::string shown(text.substr(0, length));
  const auto is_control = [](unsigned char byte) { return byte < ' '; };
  std::replace_if(shown.begin(), shown.end(), is_control, ' ');
  return '"' + shown + (length < text.size() ? "...\"" : "\"");
}

std::optional<std::string_view> likely_meaning(std::string_view word, Words known) {
  const std::string typed = folded(word.substr(0, longest_quote));
  std::optional<std::string_view> best;
  std::size_t least = typed.size() / 4 + 1;
  for (const std::string_view candidate : known) {
    const std::size_t distance = edit_distance(typed, candidate);
    if (distance < least || (distance == least && !best && typed.size() > 3)) {
      best = candidate;
      least = distance;
    }
  }
  return best;
}

std::string unknown_word(std::string_view noun, std::string_view word, Words known) {
  std::string message = "unknown " + std::string(noun) + ' ' + in_quotes(word);
  if (const auto meant = likely_meaning(word, known)) {
    return message + " (did you mean " + in_quotes(*meant) + "?)";
  }
  for (std::size_t k = 0; k < known.size(); ++k) {
    message += k == 0 ? " (expected " : k + 1 < known.size() ? ", " : " or ";
    message += in_quotes(known[k]);
  }
  return known.empty() ? message : message + ')';
}

}  // namespace arrayport
