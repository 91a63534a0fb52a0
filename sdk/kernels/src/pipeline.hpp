#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "arrayport/element_type.hpp"
#include "launcher.hpp"
#include "tiling.hpp"

namespace arrayport::kernels {

// Elements side by side in a buffer.
struct Span {
  Buffer* buffer;
  std::int64_t offset;

  Span from(std::uint64_t first) const {
    return {buffer, offset + static_cast<std::int64_t>(first)};
  }
};

// One of the kernels that primitives and routines are made of.
struct Step {
  std::string_view name;
  ElementType type;
  unsigned mode = 0;  // MODE, and also $fold if it is a fold's opcode

  auto operator<=>(const Step&) const = default;  // NOLINT(modernize-use-nullptr)
};

// A word by which a quick method says that its result cannot be trusted, so that the serial one
// runs. Each run has a mark of its own, so the word needs no clearing.
struct Flag {
  Span word;
  std::uint64_t mark;
};

// One run of a primitive or a routine: its launches, and its share of the workspace.
class Pipeline {
 public:
  Pipeline(Launcher& launcher, std::map<Step, Compiled>& kernels, Buffer* workspace)
      : launcher_(launcher), kernels_(kernels), workspace_(workspace) {}

  // The size of a group whose work-items cooperate, through barriers and local memory.
  static constexpr std::uint32_t team_size = 256;
  static bool has_teams(const Target& target) {
    constexpr std::uint64_t local_bytes = 32 << 10;
    return target.shape == Shape::gpu && target.max_group_size >= team_size &&
           target.local_memory_bytes >= local_bytes;
  }
  bool has_teams() const { return has_teams(launcher_.target()); }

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

  Flag flag() { return {scratch(ElementType::i64, 1), launcher_.next_mark()}; }

  // `sizes` fills the template's struct of that name. The first takes work-items that do not talk
  // to each other, and the second teams, whose size is the same whenever the step is.
  using Sizes = std::vector<std::uint64_t>;
  void launch(const Step& step, std::uint64_t items, const std::vector<Span>& spans,
              const Sizes& sizes);
  void launch_teams(const Step& step, std::uint64_t teams, const std::vector<Span>& spans,
                    const Sizes& sizes, std::uint32_t members = team_size) {
    launch(step, members, teams * members, spans, sizes);
  }

 private:
  void launch(const Step& step, std::uint32_t group_size, std::uint64_t items,
              const std::vector<Span>& spans, const Sizes& sizes);

  Launcher& launcher_;
  std::map<Step, Compiled>& kernels_;
  Buffer* workspace_;
  std::uint64_t used_ = 0;
};

}  // namespace arrayport::kernels
