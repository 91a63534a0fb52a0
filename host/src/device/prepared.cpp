#include "device/prepared.hpp"

#include <algorithm>
#include <vector>

namespace arrayport::device {
namespace {

constexpr std::size_t max_plans = 2048;
// Tables may take this much, or an eighth of the memory limit if that is less.
constexpr std::uint64_t most_table_bytes = std::uint64_t{256} << 20U;
// A loop may take turns between real and complex transforms, both ways, however long they are.
constexpr int plans_with_tables_always_kept = 4;

std::uint64_t table_bytes_of(const sdk::Primitive& /*primitive*/) { return 0; }

// A transform keeps roots of unity for each axis, and at worst also a padded chirp and its
// spectrum.
std::uint64_t table_bytes_of(const sdk::Routine& routine) {
  constexpr std::uint64_t tables = 8;
  if (!is_transform(routine.kind)) return 0;
  return tables * (routine.m + routine.n + routine.k) * size_of(routine.type);
}

}  // namespace

PreparedCache::PreparedCache(Context& context, std::uint64_t memory_limit)
    : context_(context), max_table_bytes_(std::min(memory_limit / 8, most_table_bytes)) {}

std::string summary_of(const ap_program& program) {
  std::vector<std::string_view> names;
  for (const ap_instruction& instruction : sdk::instructions_of(program)) {
    const unsigned opcode = instruction.opcode;
    const bool computes = opcode >= AP_OP_FIRST_ELEMENTWISE || sdk::is_fold(opcode) ||
                          sdk::folds_into_bins(opcode) || opcode == AP_OP_GATHER ||
                          opcode == AP_OP_UNIFORM || opcode == AP_OP_NORMAL || opcode == AP_OP_LOOP;
    std::string_view name = sdk::opcode_info(opcode).name;
    if (sdk::is_fold(opcode)) name.remove_prefix(name.find('_') + 1);
    if (computes && std::count(names.begin(), names.end(), name) == 0) names.push_back(name);
  }
  std::string summary;
  for (const std::string_view name : names)
    summary.append(summary.empty() ? "" : ", ").append(name);
  return summary.empty() ? "copy" : summary;
}

Error naming(const Error& error, std::string_view summary) {
  if (error.code() > ErrorCode::device_lost || error.code() == ErrorCode::unsupported) return error;
  return Error(error.code(), error.what(), " (in ", summary, ")");
}

const Prepared& PreparedCache::find(const ap_program& program) {
  const auto code = sdk::instructions_of(program);
  const std::string_view key(reinterpret_cast<const char*>(code.data()), code.size_bytes());
  if (const Prepared* known = recall(key)) return *known;
  Prepared plan;
  plan.key = key;
  plan.summary = std::make_shared<std::string>(summary_of(program));
  plan.signature = sdk::check_program(program);
  std::vector<ElementType> types(code.size());
  std::transform(code.begin(), code.end(), types.begin(), sdk::type_of);
  const char* name = plan.signature.reduces ? AP_REDUCE : AP_MAP;
  return prepare(std::move(plan), {sizeof(ap_operation), name, &program}, types);
}

// No program starts with the letters of a name, so the keys of the two kinds never meet.
template <class Named>
const Prepared& PreparedCache::find_named(const Named& operation,
                                          std::span<const ElementType> types) {
  const auto parameters = operation.parameters();
  const char* name = info(operation.kind).name;
  Prepared plan;
  plan.key.append(name).append(reinterpret_cast<const char*>(&parameters), sizeof parameters);
  if (const Prepared* known = recall(plan.key)) return *known;
  plan.summary = std::make_shared<std::string>(summary_of(operation));
  plan.table_bytes = table_bytes_of(operation);
  return prepare(std::move(plan), {sizeof(ap_operation), name, &parameters}, types);
}

const Prepared& PreparedCache::find(const sdk::Primitive& primitive) {
  return find_named(primitive,
                    std::array{primitive.type, primitive.type_of(sdk::Primitive::output)});
}
const Prepared& PreparedCache::find(const sdk::Routine& routine) {
  return find_named(routine, {&routine.type, 1});
}

const Prepared* PreparedCache::recall(std::string_view key) {
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  plans_.splice(plans_.begin(), plans_, found->second);
  return &plans_.front();
}

const Prepared& PreparedCache::prepare(Prepared plan, const ap_operation& operation,
                                       std::span<const ElementType> types) {
  if (plans_.size() == max_plans) drop(std::prev(plans_.end()));
  try {
    for (const ElementType type : types) {
      if (!context_.info().has(type)) {
        throw Error(ErrorCode::unsupported, context_.info().label(), " has no ", type);
      }
    }
    ap_workspace_sizes sizes{};
    plan.handle = context_.prepare(operation, sizes);
    plan.workspace_bytes = static_cast<std::uint64_t>(sizes.device_bytes);
    plan.host_workspace_bytes = static_cast<std::uint64_t>(sizes.host_bytes);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::unsupported) throw;
    plan.why_declined = error.what();
  }
  plans_.push_front(std::move(plan));
  by_key_.emplace(plans_.front().key, plans_.begin());
  if (plans_.front().table_bytes > 0) bound_tables();
  return plans_.front();
}

void PreparedCache::clear() noexcept {
  while (!plans_.empty()) drop(plans_.begin());
}

void PreparedCache::bound_tables() noexcept {
  std::uint64_t bytes = 0;
  int count = 0;
  for (auto next = plans_.begin(); next != plans_.end();) {
    const auto plan = next++;
    if (plan->table_bytes == 0) continue;
    bytes += plan->table_bytes;
    if (++count > plans_with_tables_always_kept && bytes > max_table_bytes_) drop(plan);
  }
}

void PreparedCache::drop(std::list<Prepared>::iterator plan) noexcept {
  if (plan->handle != nullptr) context_.release(plan->handle);
  by_key_.erase(plan->key);
  plans_.erase(plan);
}

}  // namespace arrayport::device
