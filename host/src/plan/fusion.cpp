#include "plan/fusion.hpp"

#include <algorithm>
#include <utility>

namespace arrayport::plan {
namespace {

constexpr std::size_t max_pieces = 128;

bool only_moves(const Value& value) {
  return value.kind == Kind::view || value.kind == Kind::concatenate;
}

// How far along its axis a concatenation's second input starts.
std::int64_t seam_of(const Tape& tape, const Value& concatenation) {
  const Extents& extents = tape.map_of(concatenation).extents;
  return static_cast<std::int64_t>(tape[concatenation.input[0]].count / extents[0] / extents[2]);
}

}  // namespace

KernelId Fusion::add(Kernel kernel) {
  kernels_.push_back(std::move(kernel));
  return kernel_count() - 1;
}

UseId Fusion::use(const UseRef& beside, ValueId value, AccessId access) {
  Piece& piece = piece_of(beside);
  const bool is_constant = tape_[value].kind == Kind::constant;
  if (is_constant) access = Box::still;
  for (const UseRef& known : uses_[value]) {
    if (known.kernel == beside.kernel && known.piece == beside.piece &&
        piece.uses[known.use].access == access) {
      return known.use;
    }
  }
  const auto id = static_cast<UseId>(piece.uses.size());
  piece.uses.push_back({value, access});
  piece.size = piece.size + (is_constant ? Size{1, 0, 1} : Size{1, 1, 0});
  uses_[value].push_back({beside.kernel, beside.piece, id});
  return id;
}

std::vector<UseRef> Fusion::uses_of(ValueId value, KernelId kernel) const {
  std::vector<UseRef> uses(uses_[value].begin(), uses_[value].end());
  std::erase_if(uses,
                [&](const UseRef& ref) { return kernel != no_kernel && ref.kernel != kernel; });
  std::ranges::sort(uses);
  return uses;
}

Size Fusion::growth_of(const Value& value) const {
  const auto is_constant = [&](ValueId input) { return tape_[input].kind == Kind::constant; };
  const auto scalars = static_cast<std::size_t>(std::ranges::count_if(value.inputs(), is_constant));
  if (only_moves(value)) return {0, 0, std::min<std::size_t>(scalars, 1)};
  // The use gives up the operand that would have loaded it. A gather keeps that for its source.
  const std::size_t arrays = value.input_count - scalars;
  return {value.input_count, arrays > 0 ? arrays - 1 : 0, scalars};
}

bool Fusion::has_room(const Value& value, std::span<const UseRef> uses) {
  for (auto first = uses.begin(); first != uses.end();) {
    const auto end = std::find_if(first, uses.end(), [&](const UseRef& ref) {
      return ref.kernel != first->kernel || ref.piece != first->piece;
    });
    if (!(piece_of(*first).size + growth_of(value) * (end - first)).fits(target_)) return false;
    first = end;
  }
  return true;
}

bool Fusion::fuse(ValueId id, KernelId kernel) {
  const Value& value = tape_[id];
  if (value.kind == Kind::concatenate && !cut_at_seam(id, kernel)) return false;
  const std::vector<UseRef> uses = uses_of(id, kernel);
  if (!has_room(value, uses)) return false;
  std::vector<std::optional<Source>> sources(uses.size());
  for (std::size_t k = 0; k < uses.size() && only_moves(value); ++k) {
    sources[k] = follow(value, uses[k]);
    if (!sources[k]) return false;
  }
  for (std::size_t k = 0; k < uses.size(); ++k) compute(value, uses[k], sources[k]);
  return true;
}

// Leaves each use of a concatenation on one side of its seam.
bool Fusion::cut_at_seam(ValueId id, KernelId kernel) {
  const Value& value = tape_[id];
  const std::int64_t seam = seam_of(tape_, value);
  // Storing it instead would take a launch for each side, and a trip through memory.
  double cuts_left = 2 + target_.costs.launches_for_round_trip(value.bytes());
  // A cut adds uses, and may settle others, so each round makes only one.
  for (;; --cuts_left) {
    std::vector<std::pair<UseRef, AccessId>> crossings;
    for (const UseRef& ref : uses_of(id, kernel)) {
      Box& box = piece_of(ref).box;
      const std::optional<AccessId> along = box.through(use_of(ref).access, tape_.map_of(value));
      if (!along) return false;
      if (box.crosses(*along, seam)) crossings.emplace_back(ref, *along);
    }
    if (crossings.empty()) return true;
    const auto can_be_cut = [&](const std::pair<UseRef, AccessId>& crossing) {
      const Kernel& reader = kernels_[crossing.first.kernel];
      return !(reader.body && tape_.body->is_atomic) && reader.pieces.size() < max_pieces &&
             piece_of(crossing.first).box.halves(crossing.second, seam);
    };
    if (static_cast<double>(crossings.size()) > cuts_left ||
        !std::ranges::all_of(crossings, can_be_cut)) {
      return false;
    }
    const auto [ref, along] = crossings.front();
    cut(ref, piece_of(ref).box.halves(along, seam).value());
  }
}

void Fusion::cut(const UseRef& at, const std::pair<Narrowing, Narrowing>& halves) {
  std::vector<Piece>& pieces = kernels_[at.kernel].pieces;
  Piece second = pieces[at.piece];
  pieces[at.piece].box.narrow(halves.first);
  second.box.narrow(halves.second);
  for (UseId id = 0; id < second.uses.size(); ++id) {
    uses_[second.uses[id].value].push_back(
        {at.kernel, static_cast<std::uint32_t>(pieces.size()), id});
  }
  pieces.push_back(std::move(second));
}

// The input, and the elements of it, that a use of a view or a concatenation stands for.
std::optional<Fusion::Source> Fusion::follow(const Value& value, const UseRef& ref) {
  Box& box = piece_of(ref).box;
  const AccessId access = use_of(ref).access;
  const Strided& map = tape_.map_of(value);
  const std::optional<AccessId> mapped = box.through(access, map);
  if (!mapped) return std::nullopt;
  if (value.kind == Kind::view) return Source{value.input[0], *mapped};

  const std::int64_t seam = seam_of(tape_, value);
  const bool is_second = box[*mapped].offset >= seam;
  const ValueId side = value.input[is_second ? 1 : 0];
  const auto inner = static_cast<std::int64_t>(map.extents[0]);
  const auto page = static_cast<std::int64_t>(tape_[side].count / map.extents[2]);
  const auto within =
      box.through(access, {map.extents, {is_second ? -seam * inner : 0, {1, inner, page}}});
  return within ? std::optional(Source{side, *within}) : std::nullopt;
}

void Fusion::compute(const Value& value, const UseRef& ref, const std::optional<Source>& source) {
  std::array<UseId, 3> inputs{};
  if (source) {
    inputs[0] = use(ref, source->value, source->access);
  } else {
    const AccessId access = use_of(ref).access;
    for (std::size_t k = value.kind == Kind::gather ? 1 : 0; k < value.input_count; ++k) {
      const ValueId input = value.input.at(k);
      inputs.at(k) = use(ref, input, tape_[input].count == value.count ? access : Box::still);
    }
  }
  Size& size = piece_of(ref).size;
  if (source) --size.instructions;
  if (source || value.kind == Kind::apply || value.kind == Kind::guard) --size.operands;
  use_of(ref).is_computed = true;
  use_of(ref).input = inputs;
}

std::vector<Kernel> Fusion::finish() && {
  std::ranges::reverse(kernels_);
  return std::move(kernels_);
}

}  // namespace arrayport::plan
