// Many cases in one program, since compiling is the cost.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "arrayport/sdk/program_builder.hpp"
#include "kit.hpp"
#include "samples.hpp"
#include "trial.hpp"

namespace arrayport::conformance {

enum class Layout : std::uint8_t {
  contiguous,
  offset,
  strided,
  reversed,
  broadcast,   // inputs stand still along an axis
  transposed,  // inputs have their last axis first
  transposed_output,
};
inline constexpr std::array layouts{Layout::contiguous,       Layout::offset,    Layout::strided,
                                    Layout::reversed,         Layout::broadcast, Layout::transposed,
                                    Layout::transposed_output};

struct Scene {
  Layout layout;
  Extents extents;
  std::uint32_t reduced_rank = 0;

  std::string name() const;
};

// A program and its operands, as cases add to them.
class Pack {
 public:
  explicit Pack(const Scene& scene);

  sdk::Value add(unsigned opcode, ElementType type, std::initializer_list<sdk::Value> args = {}) {
    return code.add(opcode, type, args);
  }
  // Cases share their inputs.
  sdk::Value load(ElementType type, Sample kind);
  sdk::Value load(ElementType type, const std::function<Number(std::uint64_t)>& value);
  sdk::Value scalar(const Number& value);
  sdk::Value position(unsigned opcode, ElementType type, std::initializer_list<sdk::Value> args,
                      std::int64_t offset);
  sdk::Value gather(ElementType type, sdk::Value index, std::uint64_t length);

  // Operands that take `length` neighbouring elements of one buffer at each point.
  std::vector<sdk::Value> load_record(ElementType type, std::int64_t length);
  void store_record(std::span<const sdk::Value> fields);

  void store(sdk::Value value, const Tolerance& tolerance = {});
  // Stores over the operand of the last load.
  void store_in_place(sdk::Value value);
  void fold(unsigned opcode, sdk::Value value);
  void fold_into_bins(unsigned opcode, sdk::Value value, sdk::Value place, std::uint64_t length);
  void flag(sdk::Value condition);
  // Begins another pass, at AP_AT_EACH_POINT or AP_AT_EACH_RESULT.
  void barrier(unsigned where);
  // Loads what an earlier pass wrote to that operand.
  sdk::Value load_back(std::size_t written);

  sdk::ProgramBuilder code;
  Trial trial;

 private:
  Operand laid_out(ElementType type, bool is_output, std::size_t first_axis = 0) const;
  void add_record(ElementType type, std::int64_t length, bool is_output);

  Layout layout_;
  bool is_per_result_ = false;
  std::map<std::pair<ElementType, Sample>, sdk::Value> loads_;
};

// It takes at most four operands and eight scalars.
struct Case {
  std::string name;
  std::function<void(Pack&)> write;
};

// Runs every case in every scene. What a plugin declines together, it is offered one by one.
void run_packed(Kit& kit, const std::vector<Case>& cases, const std::vector<Scene>& scenes);

}  // namespace arrayport::conformance
