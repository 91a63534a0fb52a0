#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

namespace arrayport {

// Each test has an empty home folder, works in it, and sees none of the user's variables.
class ScratchHome : public testing::Test {
 protected:
  ScratchHome() {
    if (mkdtemp(home.data()) == nullptr) throw std::runtime_error("cannot make " + home);
    home = std::filesystem::canonical(home);
    std::filesystem::current_path(home);
    clearenv();
    set("HOME", home);
  }
  ~ScratchHome() override {
    std::filesystem::current_path("/");
    std::filesystem::remove_all(home);
  }

  static void set(const char* name, const std::string& value) { setenv(name, value.c_str(), 1); }

  // Returns the file's whole path.
  std::string write(const std::string& name, const std::string& bytes) const {
    const std::filesystem::path file = home + '/' + name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
  }

  std::string home = testing::TempDir() + "arrayport-XXXXXX";
};

}  // namespace arrayport
