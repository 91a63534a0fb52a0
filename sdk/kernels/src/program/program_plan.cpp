// `map` and `reduce`.
#include <map>
#include <set>
#include <string>
#include <utility>

#include "plans.hpp"
#include "program/schedule.hpp"
#include "program/statements.hpp"
#include "text/type_name.hpp"

namespace arrayport::kernels {
namespace {

using sdk::Role;

// Everything besides the program that a kernel's source depends on.
struct Key {
  Variant variant;
  unsigned rank;
  bool is_wide;
  bool parameters_fit;

  auto operator<=>(const Key&) const = default;  // NOLINT(modernize-use-nullptr)
};

Variables slot_variables(std::size_t slot, ElementType type) {
  return {{"n", std::to_string(slot)},
          {"T", TypeName{type}.text()},
          {"V", TypeName{type, true}.text()},
          {"R", TypeName{part_type(type)}.text()}};
}

void bind_operands(const Program& program, const Variant& variant, Bindings& bindings) {
  constexpr std::array role_lists{"", "load", "store", "position", "gather", "flag", "", ""};
  for (std::size_t slot = 0; const auto& [role, type] : program.signature.operands) {
    Variables item = slot_variables(slot, type);
    item["const"] = role == Role::load || role == Role::gather ? "const" : "";
    bindings.lists[role_lists.at(static_cast<std::size_t>(role))].push_back(item);
    if (role == Role::gather || role == Role::bins) bindings.lists["sized"].push_back(item);
    if (role != Role::position) bindings.lists["buffer"].push_back(item);
    const bool is_staged = (variant.staged >> slot++ & 1U) != 0;
    if (role == Role::load || role == Role::store)
      bindings.lists[is_staged ? "staged" : "unstaged"].push_back(item);
  }
}

void bind_records(const Program& program, const Variant& variant, Bindings& bindings) {
  for (const Record& record : variant.records) {
    const auto [role, type] = program.signature.operands[record.front()];
    Variables item = slot_variables(record.front(), type);
    item["length"] = std::to_string(record.size());
    item["pitch"] = std::to_string(pitch_of(record));
    bindings.lists["record"].push_back(item);
    bindings.lists[role == Role::load ? "loaded_record" : "stored_record"].push_back(item);
    for (std::size_t field = 0; field < record.size(); ++field) {
      bindings.lists["field"].push_back({{"n", std::to_string(record[field])},
                                         {"head", std::to_string(record.front())},
                                         {"field", std::to_string(field)}});
    }
  }
}

// The operands whose positions pick random bits.
void bind_draws(const Program& program, Bindings& bindings) {
  std::set<std::size_t> slots;
  for (const ap_instruction& instruction : program.code) {
    if (is_draw(instruction.opcode)) slots.insert(instruction.slot);
  }
  for (const std::size_t slot : slots)
    bindings.lists["draw"].push_back(slot_variables(slot, ElementType::u64));
}

void bind_scalars(const Program& program, Bindings& bindings) {
  for (std::size_t slot = 0; const ElementType type : program.signature.scalars) {
    Variables item = slot_variables(slot++, type);
    item["parts"] =
        std::to_string(std::max<std::size_t>(size_of(type), 8) / size_of(part_type(type)));
    bindings.lists["scalar"].push_back(item);
  }
}

void bind_folds(const Program& program, Bindings& bindings) {
  for (std::uint64_t offset = 0; const auto& [slot, opcode, type] : program.folds) {
    Variables item = slot_variables(slot, type);
    item["fold"] = !sdk::folds_pairs(opcode)         ? info(sdk::combiner_of(opcode)).name
                   : opcode == AP_OP_FOLD_LEAST_PAIR ? "least_pair"
                                                     : "greatest_pair";
    item["partials"] = std::to_string(std::exchange(offset, offset + program.bytes_per_fold()));
    bindings.lists["fold"].push_back(item);
    if (opcode == AP_OP_FOLD_SUM && is_floating(type)) bindings.lists["sum"].push_back(item);
  }
}

// The bindings of one pass: its statements, and those of the operands that it uses.
Bindings bindings_of(const Program& program, const sdk::Pass& pass, Bindings bindings,
                     Shape shape) {
  std::set<std::string> slots;
  for (std::size_t at = pass.first; at < pass.end; ++at) {
    const ap_instruction& instruction = program.code[at];
    if (sdk::opcode_info(instruction.opcode).role != Role::none)
      slots.insert(std::to_string(instruction.slot));
  }
  for (auto& [name, items] : bindings.lists) {
    std::erase_if(items, [&](const Variables& item) { return !slots.contains(item.at("n")); });
  }
  bindings.variables["program"] = statements_of(program.code, pass, shape == Shape::cpu);
  return bindings;
}

std::string passes_of_reduction(const Program& program, const Recipe& recipe, Shape shape) {
  if (program.signature.has_bins) {
    return expand(shape == Shape::gpu ? "run_gpu" : "run_cpu",
                  bindings_of(program, {0, program.code.size(), false}, recipe.bindings, shape));
  }
  std::string text;
  for (const sdk::Pass& pass : sdk::passes_of(program.code)) {
    // In the shape for a CPU, one work-item has all the points of a result.
    if (pass.first > 0 && shape == Shape::gpu) text += "GLOBAL_BARRIER();\n";
    text += expand(std::string(recipe.name) + (pass.is_per_result ? "_results" : "_points"),
                   bindings_of(program, pass, recipe.bindings, shape));
  }
  return text;
}

Recipe recipe_of(const Program& program, const Key& key, Shape shape) {
  Recipe recipe{key.variant.name,
                key.variant.group_size,
                {{"AXES", key.rank},
                 {"BIN_CELLS", key.variant.bin_cells},
                 {"HAS_RECORDS", !key.variant.records.empty()},
                 {"IS_SMALL", program.is_small()},
                 {"LANES", key.variant.lanes},
                 {"MAX_TOTALS", max_totals},
                 {"OPERANDS", std::max<std::size_t>(program.signature.operands.size(), 1)},
                 {"PARAMETERS_IN_BUFFER", !key.parameters_fit},
                 {"STRIPED", key.variant.is_striped},
                 {"TILE_CELLS", tile_cells},
                 {"WHOLE_PACKS", key.variant.has_whole_packs}},
                {}};
  recipe.bindings.variables = {{"bits", key.is_wide ? "64" : "32"}};
  bind_operands(program, key.variant, recipe.bindings);
  bind_records(program, key.variant, recipe.bindings);
  bind_draws(program, recipe.bindings);
  bind_scalars(program, recipe.bindings);
  bind_folds(program, recipe.bindings);
  if (program.folds.empty()) {
    recipe.bindings.variables["program"] =
        statements_of(program.code, {0, program.code.size(), false}, shape == Shape::cpu);
  } else {
    std::string passes = passes_of_reduction(program, recipe, shape);
    recipe.bindings.variables["passes"] = std::move(passes);
  }
  return recipe;
}

Schedule schedule_for(const Program& program, const Target& target, Walk& walk) {
  if (program.signature.has_bins) return schedule_for_bins(program, target, walk);
  if (target.shape == Shape::cpu) return schedule_for_cpu(program, walk);
  return program.folds.empty() ? schedule_gpu_map(program, target, walk)
                               : schedule_gpu_reduction(program, target, walk);
}

class ProgramPlan final : public Plan {
 public:
  ProgramPlan(Launcher& launcher, Program program)
      : launcher_(launcher), program_(std::move(program)) {}

  void run(const ap_arguments& arguments) override {
    const auto buffer = [&](std::size_t slot) {
      return &sdk::buffer_of<Buffer>(arguments.operands[slot]);
    };
    sdk::check_arguments(program_.signature, arguments,
                         [&](std::size_t slot) { return buffer(slot)->size(); });
    if (arguments.operand_count == 0) return;  // it can have no effect

    std::vector<Buffer*> buffers;
    for (std::size_t slot = 0; slot < arguments.operand_count; ++slot) {
      if (program_.signature.operands[slot].role != Role::position) buffers.push_back(buffer(slot));
    }
    const auto workspace = launcher_.workspace(program_.workspace_bytes());
    if (!program_.folds.empty()) buffers.push_back(workspace.buffer);

    const Target& target = launcher_.target();
    Walk walk(program_, arguments);
    const Schedule schedule = schedule_for(program_, target, walk);
    for (const Stage& stage : schedule.stages) {
      Parameters parameters = walk.parameters(stage.words, stage.reduced);
      const Key key{schedule.variant, walk.padded_rank(), walk.is_wide(),
                    launcher_.fits_by_value(parameters, buffers.size())};
      Compiled& compiled = kernels_[key];
      if (!compiled.kernel) compiled = launcher_.build(recipe_of(program_, key, target.shape));
      launcher_.launch(compiled, stage.groups, buffers, std::move(parameters));
    }
  }

 private:
  Launcher& launcher_;
  Program program_;
  std::map<Key, Compiled> kernels_;
};

}  // namespace

std::unique_ptr<Plan> prepare_program(Launcher& launcher, const ap_operation& operation,
                                      ap_workspace_sizes& sizes) {
  const ap_program& given = *sdk::program_of(operation);
  Program program(given);
  if (program.signature.reduces != (std::string_view(operation.name) == AP_REDUCE)) {
    throw Error(ErrorCode::invalid, operation.name, ": the program has ", program.folds.size(),
                " folds");
  }
  if (given.operand_count > max_operands || given.scalar_count > max_scalars) return nullptr;
  sizes.device_bytes = static_cast<std::int64_t>(program.workspace_bytes());
  return std::make_unique<ProgramPlan>(launcher, std::move(program));
}

}  // namespace arrayport::kernels
