#include "loader/probe.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <optional>

#include "loader/manifest.hpp"
#include "loader/probe/status.h"

namespace arrayport::loader {
namespace {

// Returns its wait status. It is silenced, since the driver will say the same in this process.
std::optional<int> run_silently(std::string program, std::string argument) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  }
  const std::array<char*, 3> words{program.data(), argument.data(), nullptr};
  pid_t child = 0;
  const int failure = posix_spawn(&child, words[0], &actions, nullptr, words.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) return std::nullopt;
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) return std::nullopt;
  }
  return status;
}

}  // namespace

Probe probe(const std::string& library) {
  if (dlopen(library.c_str(), RTLD_LAZY | RTLD_NOLOAD) != nullptr) return {};
  const auto status = run_silently(installed_plugin_folder() / "arrayport-probe", library);
  if (!status) return {};
  if (!WIFSIGNALED(*status)) return {"", WEXITSTATUS(*status) != AP_PROBE_NO_GPU};
  if (WTERMSIG(*status) == SIGALRM) {
    return {"no answer in " + std::to_string(AP_PROBE_SECONDS) + " seconds"};
  }
  return {strsignal(WTERMSIG(*status))};
}

}  // namespace arrayport::loader
