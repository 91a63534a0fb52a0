#include "session.hpp"

#include <octave/error.h>
#include <octave/octave-config.h>
#include <octave/quit.h>

#include <optional>
#include <utility>

#include "interpreter.hpp"
#include "origin.hpp"

namespace arrayport::binding {
namespace {

struct Session {
  std::optional<Runtime> runtime;
  std::vector<Fallback> warnings;
  std::string passed_over;
};

Session& session() {
  static Session instance;
  return instance;
}

const char* identifier(ErrorCode code) {
  switch (code) {
    case ErrorCode::nonconformant: return "Octave:nonconformant-args";
    case ErrorCode::bad_subscript: return "Octave:invalid-index";
    case ErrorCode::out_of_range: return "Octave:index-out-of-bounds";
    case ErrorCode::too_large: return "Octave:bad-alloc";
    case ErrorCode::out_of_memory: return "parallel:gpu:array:OOM";
    case ErrorCode::unsupported: return "arrayport:unsupported";
    case ErrorCode::failed: return "arrayport:failed";
    case ErrorCode::device_lost: return "arrayport:device-lost";
    case ErrorCode::bad_config: return "arrayport:config";
    case ErrorCode::fallback_refused: return "arrayport:fallback";
    case ErrorCode::interrupted: return "arrayport:interrupted";
    case ErrorCode::invalid:
    case ErrorCode::wrong_type:
    case ErrorCode::bad_value: break;  // Octave gives these no identifier
  }
  return "";
}

}  // namespace

const Runtime& runtime() {
  std::optional<Runtime>& current = session().runtime;
  if (!current) {
    current.emplace(
        load_config(),
        Hooks{.warn = [](const Fallback& fallback) { session().warnings.push_back(fallback); },
              .interrupted = interrupt_is_pending,
              .notify = [](const std::string& message) { session().passed_over = message; }});
  }
  return *current;
}

void release_runtime() { session().runtime.reset(); }

void raise(const Error& failure) {
  if (failure.code() == ErrorCode::interrupted) octave_quit();
  error_with_id(identifier(failure.code()), "%s", failure.what());
}

void issue_warnings() {
  if (!session().passed_over.empty()) {
    const std::string message = std::exchange(session().passed_over, {});
    warning_with_id("arrayport:passed-over", "arrayport: %s\n", message.c_str());
  }
  if (session().warnings.empty()) return;
  const auto [file, line] = user_line();
  const std::string place = file.empty() ? "" : " at " + file + ':' + std::to_string(line);
  for (const Fallback& fallback : std::exchange(session().warnings, {})) {
    warning_with_id("arrayport:fallback", "%s left the device%s: %s\n", fallback.operation.c_str(),
                    place.c_str(), fallback.reason.c_str());
  }
}

}  // namespace arrayport::binding
