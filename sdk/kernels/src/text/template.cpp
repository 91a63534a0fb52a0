#include "text/template.hpp"

#include <algorithm>

#include "text/embedded.hpp"
#include "text/split.hpp"

namespace arrayport::kernels {
namespace {

std::string substituted(std::string text, const Variables& variables) {
  for (const auto& [name, value] : variables) {
    const std::string mark = '$' + name;
    for (auto at = text.find(mark); at != std::string::npos;
         at = text.find(mark, at + value.size())) {
      text.replace(at, mark.size(), value);
    }
  }
  return text;
}

}  // namespace

std::string expand(std::string_view name, const Bindings& bindings) {
  const auto lines = split(source_file("kernels/" + std::string(name) + ".cl"), '\n');
  std::string text;
  for (auto line = lines.begin(); line != lines.end(); ++line) {
    if (!line->starts_with('@')) {
      text += substituted(std::string(*line), bindings.variables) + '\n';
      continue;
    }
    const std::size_t space = std::min(line->find(' '), line->size());
    const std::string_view directive = line->substr(1, space - 1);
    std::string body(line->substr(space));
    if (directive == "include") {
      text += expand(body.substr(1), bindings);
      continue;
    }
    if (body.empty()) {
      while (*++line != "@end") body.append("\n").append(*line);
    }
    const auto list = bindings.lists.find(directive);
    if (list == bindings.lists.end()) continue;
    for (const Variables& item : list->second) {
      text += substituted(substituted(body, item), bindings.variables) + '\n';
    }
  }
  return text;
}

}  // namespace arrayport::kernels
