#include "device/timeline.hpp"

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <map>

namespace arrayport::device {

std::string timeline_of(const Profiler& profiler) {
  namespace json = boost::json;
  constexpr double microseconds = 1e6;
  std::string text = R"({"traceEvents": [)";
  const char* separator = "\n";
  const auto add = [&](const json::object& event) {
    text.append(std::exchange(separator, ",\n")).append(json::serialize(event));
  };

  std::map<std::string, std::size_t> threads;
  for (const Profiler::Event& event : profiler.events()) {
    const auto [thread, is_new] = threads.try_emplace(event.track, threads.size() + 1);
    if (is_new) {
      add({{"name", "thread_name"},
           {"ph", "M"},
           {"pid", 1},
           {"tid", thread->second},
           {"args", json::object{{"name", event.track}}}});
    }
    const SourceLine& source = profiler.line_of(event.site);
    // A path is any bytes, and JSON is UTF-8.
    const std::string file = boost::locale::conv::utf_to_utf<char>(source.file);
    add({{"name", event.name},
         {"ph", "X"},
         {"pid", 1},
         {"tid", thread->second},
         {"ts", event.start * microseconds},
         {"dur", event.seconds * microseconds},
         {"args", json::object{{"file", file}, {"line", source.line}}}});
  }
  return text + "\n]}\n";
}

}  // namespace arrayport::device
