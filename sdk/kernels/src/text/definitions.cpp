#include "text/definitions.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <set>
#include <sstream>
#include <vector>

#include "text/embedded.hpp"
#include "text/split.hpp"
#include "text/type_name.hpp"

namespace arrayport::kernels {
namespace {

using Words = std::vector<std::string_view>;

bool contains(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

// What an identifier asks for.
struct Call {
  std::string name;
  TypeName type;
  std::optional<TypeName> from;

  static std::optional<Call> parse(std::string_view identifier) {
    const Words parts = split(identifier, '_');
    const auto last = TypeName::parse(parts.back());
    if (!last) return std::nullopt;
    if (parts.size() == 1) return Call{"type", *last, {}};
    identifier.remove_suffix(parts.back().size() + 1);
    const std::string_view before = parts[parts.size() - 2];
    const auto first = TypeName::parse(before);
    if (!first) return Call{std::string(identifier), *last, {}};
    identifier.remove_suffix(before.size() + 1);
    return Call{std::string(identifier), *first, last};
  }

  Call on_one_lane() const {
    return {name, {type.element}, from ? std::optional(TypeName{from->element}) : std::nullopt};
  }

  std::string identifier() const {
    return name + '_' + type.text() + (from ? '_' + from->text() : "");
  }
};

bool is_in(const Words& classes, ElementType type) {
  constexpr std::array kinds{"logical", "signed", "unsigned", "real", "complex"};
  return contains(classes, "any") || contains(classes, TypeName{type}.text()) ||
         contains(classes, kinds.at(static_cast<std::size_t>(kind(type)))) ||
         (is_integer(type) && contains(classes, "integer"));
}

struct Definition {
  Words heading;  // after the colon
  std::string body;

  bool fits(const Call& call, bool has_f64) const {
    const auto from = std::find(heading.begin(), heading.end(), "from");
    return !contains(heading, call.type.is_vector ? "scalar" : "vector") &&
           (has_f64 || !contains(heading, "with_f64")) &&
           is_in({heading.begin(), from}, call.type.element) &&
           (call.from ? is_in({from, heading.end()}, call.from->element) : from == heading.end());
  }
};

using Library = std::multimap<std::string_view, Definition>;

void read_definitions(std::string_view text, Library& library) {
  constexpr std::string_view mark = "\n//@ ";
  for (auto at = text.find(mark); at != std::string_view::npos;) {
    const std::size_t start = at + mark.size();
    at = text.find(mark, start);
    const Words lines = split(text.substr(start, at - start), '\n');
    const Words sides = split(lines.front(), ':');
    Definition definition{split(sides.at(1), ' '), {}};
    for (const std::string_view line : std::span(lines).subspan(1)) {
      const std::string_view code = line.substr(0, line.find("//"));
      if (!code.empty()) definition.body.append(code).append("\n");
    }
    for (const std::string_view name : split(sides[0], ' ')) library.emplace(name, definition);
  }
}

const Library& library() {
  static const Library all = [] {
    Library found;
    for (const SourceFile& file : source_files()) {
      if (file.path.starts_with("definitions/")) read_definitions(file.text, found);
    }
    return found;
  }();
  return all;
}

bool is_digit(char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; }
bool is_word_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

// Takes an identifier, a number or one other character off the front.
std::string_view take_token(std::string_view& code) {
  const auto continues = [&](std::size_t at) {
    const char c = code[at];
    if (is_word_letter(c)) return true;
    const bool signs_exponent =
        (c == '+' || c == '-') && (code[at - 1] == 'e' || code[at - 1] == 'p');
    return is_digit(code[0]) && (c == '.' || signs_exponent);
  };
  std::size_t end = 1;
  while (is_word_letter(code[0]) && end < code.size() && continues(end)) ++end;
  const std::string_view token = code.substr(0, end);
  code.remove_prefix(end);
  return token;
}

ElementType integer_type(ElementKind wanted, std::size_t bytes) {
  return std::find_if(
             element_types.begin(), element_types.end(),
             [&](const ElementInfo& row) { return row.kind == wanted && row.bytes == bytes; })
      ->type;
}

// Returns gamma(a) wherever that is a whole number that the type holds. The values are this C
// library's, and so Octave's, which programs compare with even where they are an ULP out.
std::string factorials(bool is_single) {
  std::ostringstream code;
  code.imbue(std::locale::classic());
  for (int n = 1; n <= (is_single ? 14 : 23); ++n) {
    const double value = is_single ? std::tgamma(static_cast<float>(n)) : std::tgamma(n);
    code << "if (a == " << n << ") return " << std::hexfloat << value << (is_single ? "f; " : "; ");
  }
  return code.str();
}

std::string placeholder(std::string_view part, const Call& call) {
  using enum ElementKind;
  const TypeName type = call.type;
  const ElementType real_part = part_type(type.element);
  if (part == "NAME") return call.name;
  if (part == "FACTORIALS") return factorials(real_part == ElementType::f32);
  if (part.ends_with("xN"))
    return std::string(part.substr(0, part.size() - 2)) + (type.is_vector ? "x8" : "");
  switch (part.size() == 1 ? part[0] : '\0') {
    case 'T': return type.text();
    case 'F': return call.from.value().text();
    case 'E': return TypeName{type.element}.text();
    case 'R': return type.with(real_part).text();
    case 'C': return type.with(complex_type(real_part)).text();
    case 'B': return type.with(ElementType::logical).text();
    case 'S': return type.with(integer_type(signed_integer, size_of(real_part))).text();
    case 'U': return type.with(integer_type(unsigned_integer, size_of(real_part))).text();
    case 'W': return type.with(integer_type(kind(real_part), 8)).text();
    default: return std::string(part);
  }
}

std::string instantiate(std::string_view body, const Call& call) {
  const bool is_single = part_type(call.type.element) == ElementType::f32;
  std::string text;
  while (!body.empty()) {
    const std::string_view token = take_token(body);
    if (is_digit(token[0])) {
      text.append(token).append(is_single && token.find('.') != std::string_view::npos ? "f" : "");
      continue;
    }
    for (const std::string_view part : split(token, '_')) text += placeholder(part, call) + '_';
    text.pop_back();
  }
  return text;
}

// A vector function with the signature of `scalar_body`, which calls that on each lane.
std::string lane_by_lane(std::string_view scalar_body, const Call& call) {
  const std::string signature = instantiate(scalar_body.substr(0, scalar_body.find(')')), call);
  const Words sides = split(signature, '(');
  const std::string result(split(sides[0], ' ').at(1));
  std::string arguments;
  for (const std::string_view parameter : split(sides.at(1), ',')) {
    const Words words = split(parameter, ' ');
    arguments.append(arguments.empty() ? "lane_" : ", lane_").append(words[words.size() - 2]);
    arguments.append("(").append(words.back()).append(", lane)");
  }
  return "OUTLINED" + signature.substr(signature.find(' ')) + ") {\n  " + result +
         " result;\n  ROLLED for (int lane = 0; lane < 8; ++lane) set_lane_" + result +
         "(&result, lane, " + call.on_one_lane().identifier() + '(' + arguments +
         "));\n  return result;\n}\n";
}

class Linker {
 public:
  explicit Linker(bool has_f64) : has_f64_(has_f64) {}

  void define_all_in(std::string_view code) {
    while (!code.empty()) {
      const std::string_view token = take_token(code);
      if (token.size() < 2 || !seen_.emplace(token).second) continue;
      const std::optional<Call> call = Call::parse(token);
      if (!call) continue;
      const std::string definition = definition_of(*call);
      define_all_in(definition);
      text += definition;
    }
  }

  std::string text;

 private:
  const Definition* find(const Call& call) const {
    for (auto [next, end] = library().equal_range(call.name); next != end; ++next) {
      if (next->second.fits(call, has_f64_)) return &next->second;
    }
    return nullptr;
  }

  std::string definition_of(const Call& call) const {
    if (const Definition* found = find(call)) return instantiate(found->body, call);
    if (const Definition* found = find(call.on_one_lane())) return lane_by_lane(found->body, call);
    throw Error(ErrorCode::failed, "there is no kernel definition for ", call.identifier());
  }

  bool has_f64_;
  std::set<std::string, std::less<>> seen_;
};

}  // namespace

std::string definitions_for(std::string_view code, bool has_f64) {
  Linker linker(has_f64);
  linker.define_all_in(code);
  return std::move(linker.text);
}

}  // namespace arrayport::kernels
