#include "toolkit.hpp"

#include <glob.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <vector>

#include "driver.hpp"

namespace arrayport::cuda {
namespace {

namespace fs = std::filesystem;
using Texts = std::vector<std::string>;

constexpr int oldest_major = 12;
// Under the home folder. The command that we recommend installs here, which pip always allows.
constexpr const char* own_wheels = "/.local/share/arrayport/cuda";

std::atomic<bool> is_exiting = false;

struct Files {
  std::string title;
  std::string name;
  Texts companions;  // what it loads by name, and may not find by itself
};

Files files_of(Library library, int major) {
  const std::string version = ".so." + std::to_string(major);
  const std::string one_less = ".so." + std::to_string(major - 1);
  const std::string linker = "libnvJitLink" + version;
  const std::string blas = "libcublas" + version;
  const std::string sparse = "libcusparse.so.12";
  switch (library) {
    case Library::nvrtc:
      return {"NVRTC", "libnvrtc" + version, {"libnvrtc-builtins" + version + ".*"}};
    case Library::cublas: return {"cuBLAS", blas, {}};
    case Library::cufft: return {"cuFFT", "libcufft" + one_less, {linker}};
    case Library::cusolver: return {"cuSOLVER", "libcusolver" + one_less, {linker, blas, sparse}};
    default: return {"cuSPARSE", sparse, {linker}};
  }
}

// A pattern that matches only this text.
std::string literally(std::string_view text) {
  std::string pattern;
  for (const char letter : text) {
    if (std::string_view("\\*?[{},").find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

Texts matches(const std::string& pattern) {
  glob_t found{};
  glob(pattern.c_str(), GLOB_BRACE, nullptr, &found);
  Texts paths(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
  return paths;
}

// The absolute folders in a list, as patterns. The working directory is never searched.
Texts folders_in(std::istream&& list, char separator) {
  Texts folders;
  for (std::string folder; std::getline(list, folder, separator);) {
    if (folder.starts_with('/')) folders.push_back(literally(folder));
  }
  return folders;
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// Patterns for the roots of installations: those that the user has named or activated come first.
Texts roots() {
  Texts found;
  const auto add = [&](const Texts& more, const char* suffix = "") {
    for (const std::string& root : more) found.push_back(root + suffix);
  };
  for (const char* name : {"CUDA_PATH", "CUDA_HOME", "CONDA_PREFIX", "VIRTUAL_ENV", "PYTHONPATH"}) {
    add(folders_in(std::istringstream(variable(name)), ':'));
  }
  const std::string home = variable("HOME");
  add({literally(home) + own_wheels});
  add(folders_in(std::istringstream(variable("PATH")), ':'), "/..");
  add({"/usr/local/cuda", "/usr/local/cuda-*", "/opt/cuda", literally(home) + "/.local",
       literally(home) + "/.pyenv/versions/*"});
  add(folders_in(std::ifstream(home + "/.conda/environments.txt"), '\n'));
  return found;
}

std::vector<fs::path> copies_of(const std::string& name) {
  // A toolkit's folders, conda's, and pip's: one for each library in CUDA 12, and one for all
  // in 13.
  const std::string layouts =
      "/{lib64,lib,targets/*/lib,{,lib*/python3*/*-packages/}nvidia/*/lib}/";
  std::vector<fs::path> copies;
  std::set<fs::path> seen;
  for (const std::string& root : roots()) {
    for (const std::string& path : matches(std::string(root).append(layouts).append(name))) {
      std::error_code dangling;
      if (seen.insert(fs::canonical(path, dangling)).second) copies.emplace_back(path);
    }
  }
  return copies;
}

// Once a library is loaded, a request for its name finds it. Those of the same installation are
// loaded, since libraries of different minor versions may lack each other's symbols.
void load_companions(const fs::path& copy, const Texts& companions) {
  const fs::path folder = copy.parent_path();
  const fs::path wheels = folder.parent_path().parent_path();
  const std::string beside = wheels.filename() == "nvidia" ? literally(wheels.native()) + "/*/lib/"
                                                           : literally(folder.native()) + '/';
  for (const std::string& name : companions) {
    for (const std::string& path : matches(beside + name))
      dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  }
}

std::string remedy(int major) {
  if (major < oldest_major) {
    return "install an NVIDIA driver for CUDA " + std::to_string(oldest_major) + " or later";
  }
  return std::string("run: python3 -m pip install --upgrade --target ~") + own_wheels +
         " 'cuda-toolkit[nvrtc,cublas,cufft,cusolver,cusparse]==" + std::to_string(major) + ".*'";
}

}  // namespace

void try_each_copy(Library library, int wanted_major, const std::function<void(void*)>& accept) {
  std::string refusal;
  const auto is_accepted = [&](const fs::path& copy) {
    void* handle = dlopen(copy.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle == nullptr && copy.is_absolute() && refusal.empty()) refusal = dlerror();
    if (handle == nullptr) return false;
    std::atexit([] { is_exiting = true; });  // this runs before what the library registered
    try {
      accept(handle);
      return true;
    } catch (const Error& error) {
      if (refusal.empty()) refusal = error.what();
      return false;
    }
  };
  // A driver cannot load what a later major version has compiled.
  const int newest_major = driver_version() / 1000;
  for (int major = newest_major; major >= oldest_major; --major) {
    const Files files = files_of(library, major);
    if (is_accepted(files.name)) return;  // on the dynamic linker's own path
    for (const fs::path& copy : copies_of(files.name)) {
      load_companions(copy, files.companions);
      if (is_accepted(copy)) return;
    }
  }
  if (refusal.empty()) {
    refusal = files_of(library, newest_major).title + " was not found for this driver, of CUDA " +
              std::to_string(newest_major);
  }
  throw Error(ErrorCode::unsupported, refusal, "; to mend this, ",
              remedy(std::min(wanted_major, newest_major)));
}

void* open_library(Library library) {
  void* opened = nullptr;
  try_each_copy(library, driver_version() / 1000, [&](void* handle) { opened = handle; });
  return opened;
}

bool libraries_are_gone() { return is_exiting; }

}  // namespace arrayport::cuda
