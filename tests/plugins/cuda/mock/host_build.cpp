#include "host_build.hpp"

#include <cxxabi.h>
#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <regex>
#include <sstream>

namespace cuda_mock {
namespace {

namespace fs = std::filesystem;

std::string contents(const fs::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

// The mock's own folder, which holds the prelude and the toolkit's mathematics.
std::string home() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&home), &self);
  return fs::canonical(self.dli_fname).parent_path();
}

std::string translation_unit(const Source& source) {
  const auto has = [&](const char* text) { return source.text.find(text) != std::string::npos; };
  std::ostringstream unit;
  unit << "#include \"prelude.inc\"\n#line 1 \"" << source.name << "\"\n";
  if (source.kernels.empty()) {
    unit << source.text << "MOCK_EXPORT_KERNEL(arrayport_kernel, arrayport_kernel, GROUP_SIZE, "
         << has("BARRIER();") << ")\n";
    return unit.str();
  }
  const std::regex dynamic_shared(R"(extern __shared__ (\w+) (\w+)\[\])");
  unit << std::regex_replace(source.text, dynamic_shared,
                             "$1* $2 = ($1*)current_thread.dynamic_shared")
       << '\n';
  for (const auto& [symbol, name] : source.kernels) {
    unit << "MOCK_EXPORT_KERNEL(" << symbol << ", " << name << ", 1024, " << has("__syncthreads")
         << ")\n";
  }
  return unit.str();
}

std::string name_in_source(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  const std::string prototype = text.get();
  return prototype.substr(0, prototype.find('('));
}

}  // namespace

Built build_for_the_host(const Source& source) {
  std::string folder = fs::temp_directory_path() / "cuda-mock-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return {};
  std::ofstream(folder + "/kernel.cpp") << translation_unit(source);
  for (const auto& [name, text] : source.headers) std::ofstream(fs::path(folder) / name) << text;
  // A GPU faults on a misaligned access, and so must this. The meter sees a pack as one access only
  // if it is not split up.
  const std::string compiler = "'" HOST_COMPILER "' ";
  const char* checks =
      std::getenv("CUDA_DOUBLE_METER") != nullptr
          ? " -O1 -fno-tree-sra -fsanitize=thread --param tsan-instrument-func-entry-exit=0"
          : " -fsanitize=alignment,bounds -fsanitize-undefined-trap-on-error";
  const std::string command =
      "cd '" + folder + "' && " + compiler + "-std=c++20 -c -fPIC -w -I. -I'" + home() + "' -I'" +
      source.include_folder + "' " +
      (source.contracts ? "-O2 -march=native -ffp-contract=fast" : "-ffp-contract=off") + checks +
      " kernel.cpp 2>log && " + compiler + "-shared kernel.o -o kernel.so '" + home() +
      "/libcuda.so.1' 2>log";
  Built built;
  if (std::system(command.c_str()) == 0) {
    const std::string library = contents(folder + "/kernel.so");
    built.image = std::to_string(library.size()) + '\n' + library;
  }
  built.log = contents(folder + "/log");
  fs::remove_all(folder);
  return built;
}

Built build_source_of_ptx(const std::string& ptx) {
  std::smatch file;
  if (!std::regex_search(ptx, file, std::regex(R"re(\.file\s+\d+\s+"([^"]+)")re"))) {
    return {"", "line 1; error: the mock needs a .file directive"};
  }
  Source source{file[1], contents(file.str(1))};
  const std::regex entry(R"(\.entry\s+(\w+))");
  for (std::sregex_iterator next(ptx.begin(), ptx.end(), entry), end; next != end; ++next) {
    source.kernels[next->str(1)] = name_in_source(next->str(1));
  }
  return build_for_the_host(source);
}

}  // namespace cuda_mock
