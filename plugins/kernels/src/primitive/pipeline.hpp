#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "arrayport/element_type.hpp"
#include "launcher.hpp"

namespace arrayport::kernels {

// Elements side by side in a buffer.
struct Span {
  Buffer* buffer;
  std::int64_t offset;

  Span from(std::uint64_t first) const {
    return {buffer, offset + static_cast<std::int64_t>(first)};
  }
};

// One of the kernels that primitives and routines are made of. Its work-items do not talk to each
// other.
struct Step {
  std::string_view name;
  ElementType type;
  unsigned mode = 0;  // MODE, and also $fold if it is a fold's opcode

  auto operator<=>(const Step&) const = default;  // NOLINT(modernize-use-nullptr)
};

// One run of a primitive: its launches, and its share of the workspace.
class Pipeline {
 public:
  Pipeline(Launcher& launcher, std::map<Step, Compiled>& kernels, Buffer* workspace)
      : launcher_(launcher), kernels_(kernels), workspace_(workspace) {}

  // How many neighbouring elements one work-item should take.
  static std::uint64_t chunk_for(const Target& target) {
    return target.shape == Shape::gpu ? 16 : 2048;
  }
  std::uint64_t chunk() const { return chunk_for(launcher_.target()); }
  std::uint64_t longest_chain() const { return kernels::longest_chain(launcher_.target()); }

  // What `scratch` takes of the workspace.
  static std::uint64_t bytes_for(ElementType type, std::uint64_t count) {
    return sdk::round_up(size_of(type) * count, 16);
  }
  Span scratch(ElementType type, std::uint64_t count);

  // `sizes` fills the template's struct of that name.
  void launch(const Step& step, std::uint64_t items, const std::vector<Span>& spans,
              const std::vector<std::uint64_t>& sizes);

 private:
  Launcher& launcher_;
  std::map<Step, Compiled>& kernels_;
  Buffer* workspace_;
  std::uint64_t used_ = 0;
};

}  // namespace arrayport::kernels
