#include "origin.hpp"

#include <octave/defaults.h>
#include <octave/interpreter.h>
#include <octave/ov-usr-fcn.h>
#include <octave/parse.h>
#include <octave/stack-frame.h>

#include <algorithm>
#include <filesystem>
#include <unordered_map>

#include "interpreter.hpp"

namespace arrayport::binding {
namespace {

namespace fs = std::filesystem;

fs::path binding_folder;

// Octave resolves links in its path, but not in its settings.
fs::path resolved(const fs::path& folder) {
  std::error_code unreadable;
  return fs::weakly_canonical(folder, unreadable);
}

bool lies_in(const fs::path& folder, const fs::path& root) {
  return std::mismatch(root.begin(), root.end(), folder.begin(), folder.end()).first == root.end();
}

Origin look_up_origin(const fs::path& folder) {
  if (lies_in(folder, binding_folder)) return Origin::binding;
  if (lies_in(folder, resolved(octave::config::fcn_file_dir())) ||
      lies_in(folder, resolved(octave::config::oct_file_dir()))) {
    return Origin::octave;
  }
  std::error_code unreadable;
  for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
    if (fs::exists(above / "packinfo" / "DESCRIPTION", unreadable)) return Origin::package;
  }
  return Origin::user;
}

std::string folder_of(const std::string& file) { return file.substr(0, file.rfind('/')); }

}  // namespace

void note_binding_folder() {
  binding_folder =
      resolved(folder_of(interpreter().get_evaluator().current_function()->fcn_file_name()));
}

Origin origin_of_folder(const std::string& folder) {
  if (!folder.starts_with('/')) return Origin::user;
  static std::unordered_map<std::string, Origin> known;
  const auto [entry, is_new] = known.try_emplace(folder);
  if (is_new) entry->second = look_up_origin(resolved(folder));
  return entry->second;
}

Origin origin_of(const octave_function& function) {
  if (function.is_builtin_function() || function.is_system_fcn_file()) return Origin::octave;
  const std::string file = function.fcn_file_name();
  // An anonymous function knows only the folder of the file that made it.
  return origin_of_folder(file.empty() ? function.dir_name() : folder_of(file));
}

bool is_user_function(const octave_value& function) {
  return function.is_defined() && function.is_user_code() &&
         origin_of(*function.function_value()) != Origin::octave;
}

bool caller_is_library() {
  const octave_user_code* caller = interpreter().get_evaluator().debug_user_code();
  return caller != nullptr && origin_of(*caller) != Origin::user;
}

SourceLine user_line() {
  for (auto frame = interpreter().get_evaluator().get_current_stack_frame(); frame;
       frame = frame->parent_link()) {
    std::string file = frame->fcn_file_name();
    if (!file.empty() && frame->line() > 0 && origin_of_folder(folder_of(file)) == Origin::user) {
      return {std::move(file), static_cast<std::uint32_t>(frame->line())};
    }
  }
  return {};
}

std::vector<std::string> core_function_names(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code missing;  // folders come and go between versions
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(
           fs::path(octave::config::fcn_file_dir()) / folder, missing)) {
    const fs::path& file = entry.path();
    if (file.extension() == ".m" && file.parent_path().filename() != "private") {
      names.push_back(file.stem());
    }
  }
  return names;
}

octave_value core_function(const std::string& name) {
  const string_vector files = interpreter().get_load_path().find_all_first_of({name + ".m"});
  for (const std::string& file : files.std_list()) {
    if (origin_of_folder(folder_of(file)) == Origin::octave) {
      return octave::load_fcn_from_file(file, folder_of(file));
    }
  }
  error_with_id("Octave:undefined-function", "'%s' undefined", name.c_str());
}

}  // namespace arrayport::binding
