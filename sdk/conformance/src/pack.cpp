#include "pack.hpp"

#include <algorithm>

namespace arrayport::conformance {
namespace {

// A plan that is wanted in one scene runs in all, since a fault may come of an earlier run.
bool is_wanted(const Kit& kit, std::span<const Case> cases, std::span<const Scene> scenes) {
  for (const Case& one : cases) {
    for (const Scene& scene : scenes) {
      if (kit.wants(path(one.name, scene.name()))) return true;
    }
  }
  return false;
}

// Returns how many of the cases it took.
std::size_t run_some(Kit& kit, std::span<const Case> cases, const Scene& scene,
                     std::span<const Scene> scenes) {
  const ap_device_info& limits = kit.device.info();
  Pack pack(scene);
  std::vector<std::string> names;
  std::vector<std::size_t> owners;  // of each operand
  for (const Case& next : cases) {
    const ap_program so_far = pack.code.program();
    if (so_far.operand_count + 4 > std::min(limits.max_operands, 64U) ||
        so_far.scalar_count + 8 > limits.max_scalars) {
      break;
    }
    next.write(pack);
    owners.resize(pack.trial.operands.size(), names.size());
    names.push_back(path(next.name, scene.name()));
  }
  if (!is_wanted(kit, cases.first(names.size()), scenes)) return names.size();

  const ap_program program = pack.code.program();
  kit.begin(names.front());
  try {
    ap_plan* plan = kit.device.plan_for(scene.reduced_rank > 0 ? AP_REDUCE : AP_MAP, &program,
                                        std::as_bytes(sdk::instructions_of(program)));
    const std::vector<std::string> by_operand = pack.trial.run(
        kit.device, plan, [&](const ap_arguments& arguments) { run_program(program, arguments); });
    std::vector<std::string> problems(names.size());
    for (std::size_t slot = 0; slot < owners.size(); ++slot) {
      if (!by_operand[slot].empty()) problems[owners[slot]] = by_operand[slot];
    }
    for (std::size_t k = 0; k < names.size(); ++k) kit.record(names[k], problems[k]);
  } catch (const Error& error) {
    const bool offers_again = error.code() == ErrorCode::unsupported && names.size() > 1;
    for (std::size_t k = 0; k < names.size(); ++k) {
      if (offers_again) {
        run_some(kit, cases.subspan(k, 1), scene, scenes);
      } else {
        kit.record(names[k], error);
      }
    }
  }
  return names.size();
}

}  // namespace

std::string Scene::name() const {
  constexpr std::array names{"contiguous", "offset",     "strided",          "reversed",
                             "broadcast",  "transposed", "transposed-output"};
  return path(names.at(static_cast<std::size_t>(layout)), text_of(extents)) +
         (reduced_rank > 0 ? "-over-" + std::to_string(reduced_rank) : "");
}

Pack::Pack(const Scene& scene)
    : trial{scene.extents, scene.reduced_rank, {}, {}}, layout_(scene.layout) {}

Operand Pack::laid_out(ElementType type, bool is_output, std::size_t first_axis) const {
  const Extents& extents = trial.extents;
  const bool is_transposed =
      layout_ == (is_output ? Layout::transposed_output : Layout::transposed);
  std::vector<std::int64_t> strides(extents.size());
  std::int64_t stride = layout_ == Layout::strided ? 3 : layout_ == Layout::reversed ? -1 : 1;
  for (std::size_t k = first_axis; k < extents.size(); ++k) {
    const std::size_t axis = is_transposed ? extents.size() - 1 - k + first_axis : k;
    strides[axis] = stride;
    stride =
        stride * static_cast<std::int64_t>(extents[axis]) + (layout_ == Layout::offset ? 1 : 0);
  }
  if (layout_ == Layout::broadcast && !is_output) strides[loads_.size() % strides.size()] = 0;
  return {type, extents, strides, layout_ == Layout::offset ? (is_output ? 3 : 1) : 0};
}

sdk::Value Pack::load(ElementType type, Sample kind) {
  if (const auto known = loads_.find({type, kind}); known != loads_.end()) return known->second;
  const sdk::Value value = load(type, [&](std::uint64_t k) { return sample(kind, type, k); });
  return loads_[{type, kind}] = value;
}

sdk::Value Pack::load(ElementType type, const std::function<Number(std::uint64_t)>& value) {
  trial.operands.push_back(laid_out(type, false));
  trial.operands.back().fill(trial.extents, value);
  return add(AP_OP_LOAD, type);
}

sdk::Value Pack::scalar(const Number& value) {
  trial.scalars.push_back(value.bits);
  return add(AP_OP_SCALAR, value.type);
}

sdk::Value Pack::position(unsigned opcode, ElementType type, std::initializer_list<sdk::Value> args,
                          std::int64_t offset) {
  Operand& operand = trial.operands.emplace_back(laid_out(ElementType::u8, false));
  operand.geometry.offset += offset;
  operand.bytes.clear();
  return add(opcode, type, args);
}

sdk::Value Pack::gather(ElementType type, sdk::Value index, std::uint64_t length) {
  Operand& operand = trial.operands.emplace_back(Operand(type, {length}, {1}, 1));
  operand.fill({length}, [&](std::uint64_t k) { return sample(Sample::first, type, k); });
  operand.geometry.strides[0] = 0;
  operand.geometry.length = length;
  return add(AP_OP_GATHER, type, {index});
}

void Pack::add_record(ElementType type, std::int64_t length, bool is_output) {
  const ap_operand points = laid_out(type, is_output).geometry;
  Extents extents = trial.extents;
  std::vector<std::int64_t> strides;
  for (std::size_t axis = 0; axis < extents.size(); ++axis)
    strides.push_back(points.strides[axis] * length);
  extents.push_back(length);
  strides.push_back(1);
  Operand field(type, extents, strides, layout_ == Layout::offset ? 1 : 0);
  if (!is_output)
    field.fill(extents, [&](std::uint64_t k) { return sample(Sample::first, type, k); });
  field.geometry.strides[trial.extents.size()] = 0;
  for (const std::size_t first = trial.operands.size(); length-- > 0; ++field.geometry.offset) {
    trial.operands.push_back(field);
    field.bytes.clear();
    field.shares_buffer_of = first;
  }
}

std::vector<sdk::Value> Pack::load_record(ElementType type, std::int64_t length) {
  add_record(type, length, false);
  std::vector<sdk::Value> fields(length);
  for (sdk::Value& field : fields) field = add(AP_OP_LOAD, type);
  return fields;
}

void Pack::store_record(std::span<const sdk::Value> fields) {
  add_record(code.type(fields.front()), std::ssize(fields), true);
  for (const sdk::Value field : fields) add(AP_OP_STORE, code.type(field), {field});
}

void Pack::store(sdk::Value value, const Tolerance& tolerance) {
  const std::size_t first_axis = is_per_result_ ? trial.reduced_rank : 0;
  trial.operands.emplace_back(laid_out(code.type(value), true, first_axis)).tolerance = tolerance;
  add(AP_OP_STORE, code.type(value), {value});
}

void Pack::store_in_place(sdk::Value value) {
  Operand same = trial.operands.back();
  same.bytes.clear();
  same.shares_buffer_of = same.shares_buffer_of.value_or(trial.operands.size() - 1);
  trial.operands.push_back(std::move(same));
  add(AP_OP_STORE, code.type(value), {value});
}

void Pack::fold(unsigned opcode, sdk::Value value) {
  trial.operands.emplace_back(laid_out(code.type(value), true, trial.reduced_rank)).tolerance = {
      .any_zero = true};
  add(opcode, code.type(value), {value});
}

void Pack::fold_into_bins(unsigned opcode, sdk::Value value, sdk::Value place,
                          std::uint64_t length) {
  Operand& bins = trial.operands.emplace_back(Operand(code.type(value), {length}, {1}, 1));
  bins.geometry.strides[0] = 0;
  bins.geometry.length = length;
  bins.tolerance = {.any_zero = true};
  add(opcode, bins.type, {value, place});
}

void Pack::flag(sdk::Value condition) {
  Operand& word = trial.operands.emplace_back(Operand(ElementType::u32, {1}, {0}, 1));
  word.fill({1}, [](std::uint64_t) { return Number::of(0U); });
  add(AP_OP_FLAG, ElementType::logical, {condition});
}

void Pack::barrier(unsigned where) {
  code.add_at(where, AP_OP_BARRIER, ElementType::logical);
  is_per_result_ = where == AP_AT_EACH_RESULT;
  loads_.clear();
}

sdk::Value Pack::load_back(std::size_t written) {
  Operand same = trial.operands[written];
  same.bytes.clear();
  same.shares_buffer_of = written;
  return add(AP_OP_LOAD, trial.operands.emplace_back(std::move(same)).type);
}

void run_packed(Kit& kit, const std::vector<Case>& cases, const std::vector<Scene>& scenes) {
  if (!is_wanted(kit, cases, scenes)) return;
  for (const Scene& scene : scenes) {
    if (sdk::element_count(scene.extents) > kit.settings.max_points) continue;
    for (std::span<const Case> rest = cases; !rest.empty();) {
      rest = rest.subspan(run_some(kit, rest, scene, scenes));
    }
  }
}

}  // namespace arrayport::conformance
