#include "program/bytecode.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "buffer.hpp"
#include "program/listing.hpp"

namespace arrayport::cpu {
namespace {

using Kind = Node::Kind;

constexpr std::int64_t plane_budget = 20 * 1024;  // of a first-level cache of 32 KiB
constexpr std::int64_t min_tile_lanes = 128;
constexpr std::int64_t assumed_loop_trips = 32;

// The last node that needs each plane. One that enters a loop is needed until the loop ends.
std::vector<std::size_t> find_last_uses(const Listing& listing) {
  std::vector<std::size_t> first(listing.planes.size(), SIZE_MAX);
  std::vector<std::size_t> last(listing.planes.size());
  std::map<std::uint32_t, std::size_t> labels;
  for (std::size_t at = 0; at < listing.body.size(); ++at) {
    const Node& node = listing.body[at];
    for (const PlaneId plane : node.inputs()) last[plane] = at;
    for (const PlaneId plane : node.outputs()) {
      first[plane] = std::min(first[plane], at);
      last[plane] = at;
    }
    if (node.kind == Kind::label) labels[node.step.slot] = at;
    if (node.kind != Kind::jump || !labels.contains(node.step.slot)) continue;
    const std::size_t start = labels[node.step.slot];
    for (std::size_t plane = 0; plane < last.size(); ++plane) {
      if (first[plane] < start && last[plane] > start) last[plane] = at;
    }
  }
  return last;
}

// Gives each plane a register: an entry of the interpreter's table of planes. Planes of one lane
// size share a register once the earlier one is dead.
class Allocation {
 public:
  struct Register {
    std::int64_t lane_bytes;  // 0 for a load's or an aim's, which only points at memory
    bool uniform;
  };

  explicit Allocation(const Listing& listing)
      : planes_(listing.planes), named_(planes_.size(), none), held_(planes_.size(), none) {}

  const std::vector<Register>& registers() const { return registers_; }

  Step place_uniform(const Node& node) {
    for (const PlaneId plane : node.outputs()) named_[plane] = add(planes_[plane].lane_bytes, true);
    return renamed(node);
  }

  template <class Dies>
  Step place(const Node& node, const Dies& dies) {
    // Not over a load, whose one block may stand for every lane.
    for (const PlaneId plane : node.inputs()) {
      if (dies(plane) && named_[plane] == held_[plane]) release(plane);
    }
    const bool points = node.form.opcode == AP_OP_LOAD || node.form.opcode == aim_opcode;
    for (const PlaneId plane : node.outputs()) {
      if (named_[plane] != none) continue;
      held_[plane] = take(planes_[plane].lane_bytes);
      named_[plane] = points ? add(0, false) : held_[plane];
    }
    Step step = renamed(node);
    for (std::size_t k = 0; points && k < node.output_count; ++k) {
      step.in[k] = held_[node.step.out[k]];
    }
    return step;
  }

  // Its outputs are never laid over its inputs, which it may read after it has written.
  VectorCode place(VectorCode code) {
    for (PlaneId& plane : code.outputs) {
      if (named_[plane] == none) named_[plane] = held_[plane] = take(planes_[plane].lane_bytes);
      plane = named_[plane];
    }
    for (PlaneId& plane : code.inputs) plane = named_[plane];
    return code;
  }

  void release(PlaneId plane) {
    if (held_[plane] != none) free_[planes_[plane].lane_bytes].push_back(held_[plane]);
    held_[plane] = none;
  }

 private:
  static constexpr PlaneId none = UINT32_MAX;

  PlaneId add(std::int64_t lane_bytes, bool uniform) {
    registers_.push_back({lane_bytes, uniform});
    return static_cast<PlaneId>(registers_.size() - 1);
  }

  PlaneId take(std::int64_t lane_bytes) {
    std::vector<PlaneId>& free = free_[lane_bytes];
    if (free.empty()) return add(lane_bytes, false);
    const PlaneId latest = free.back();
    free.pop_back();
    return latest;
  }

  Step renamed(const Node& node) const {
    Step step = node.step;
    for (std::size_t k = 0; k < node.input_count; ++k) step.in[k] = named_[step.in[k]];
    for (std::size_t k = 0; k < node.output_count; ++k) step.out[k] = named_[step.out[k]];
    return step;
  }

  const std::vector<PlaneInfo>& planes_;
  std::vector<PlaneId> named_;  // the register that steps name for each plane
  std::vector<PlaneId> held_;   // the one whose memory it holds
  std::vector<Register> registers_;
  std::map<std::int64_t, std::vector<PlaneId>> free_;
};

void place_body(const Listing& listing, const std::vector<std::size_t>& last_uses,
                const KernelSet& kernels, Allocation& allocation, Bytecode& bytecode) {
  std::vector<std::vector<PlaneId>> deaths(listing.body.size() + 1);
  for (PlaneId plane = 0; plane < last_uses.size(); ++plane) {
    deaths[last_uses[plane]].push_back(plane);
  }
  std::map<std::uint32_t, std::uint32_t> labels;
  std::vector<VectorCode> pieces;
  std::vector<std::size_t> piece_steps;
  for (std::size_t at = 0; at < listing.body.size(); ++at) {
    const Node& node = listing.body[at];
    if (node.kind == Kind::label) {
      labels[node.step.slot] = static_cast<std::uint32_t>(bytecode.body.size());
      continue;
    }
    bytecode.loops |= node.kind == Kind::jump && labels.contains(node.step.slot);
    bytecode.cost += node.cost;
    if (node.code) {
      pieces.push_back(allocation.place(*node.code));
      piece_steps.push_back(bytecode.body.size());
      bytecode.body.emplace_back();
    } else {
      bytecode.body.push_back(allocation.place(node, [&](PlaneId plane) {
        return last_uses[plane] == at && !listing.planes[plane].changes;
      }));
    }
    for (const PlaneId plane : deaths[at]) allocation.release(plane);
  }
  if (!pieces.empty()) bytecode.machine_code = assemble(pieces, kernels.vector_bytes);
  for (std::size_t k = 0; k < pieces.size(); ++k) {
    bytecode.body[piece_steps[k]].kernel = bytecode.machine_code.kernels[k];
  }
  for (Step& step : bytecode.body) {
    if (step.kernel == nullptr) step.slot = labels.at(step.slot);
  }
  if (bytecode.loops) bytecode.cost *= assumed_loop_trips;
}

void note_operands(const Listing& listing, const std::vector<std::size_t>& last_uses,
                   Bytecode& bytecode) {
  bytecode.outlives_a_store.resize(bytecode.signature.operands.size());
  std::size_t next_store = SIZE_MAX;
  for (std::size_t at = listing.body.size(); at-- > 0;) {
    const Node& node = listing.body[at];
    const Form& form = node.form;
    if (form.opcode == AP_OP_STORE) next_store = at;
    if (form.opcode == AP_OP_LOAD && last_uses[node.step.out[0]] > next_store) {
      bytecode.outlives_a_store[node.step.slot] = true;
    }
    const unsigned fold =
        sdk::folds_into_bins(form.opcode) ? sdk::fold_of_bins(form.opcode) : form.opcode;
    if (sdk::is_fold(fold)) {
      bytecode.folds.push_back({node.step.slot, find_accumulator(fold, form.result)});
      bytecode.widest_total =
          std::max(bytecode.widest_total, bytecode.folds.back().accumulator.bytes);
      bytecode.order_matters |= sdk::is_ordered(fold, form.result);
    }
  }
}

// A tile's length shapes the order of a sum, so in a reduction it must not depend on the rest of
// the program.
std::int64_t choose_tile_lanes(const Allocation& allocation, bool reduces) {
  if (reduces) return 512;
  std::int64_t lane_bytes = 1;
  for (const auto& entry : allocation.registers())
    lane_bytes += entry.uniform ? 0 : entry.lane_bytes;
  const auto fitting = std::bit_floor(static_cast<std::uint64_t>(plane_budget / lane_bytes));
  return std::clamp(static_cast<std::int64_t>(fitting), min_tile_lanes, max_tile_lanes);
}

void lay_out_planes(const Allocation& allocation, Bytecode& bytecode) {
  const auto& registers = allocation.registers();
  bytecode.homes.resize(registers.size());
  for (const bool uniform : {false, true}) {
    const std::int64_t lanes = uniform ? block_lanes : bytecode.tile_lanes;
    for (std::size_t k = 0; k < registers.size(); ++k) {
      if (registers[k].uniform != uniform) continue;
      bytecode.homes[k] = {bytecode.plane_bytes, uniform ? 0 : 1};
      bytecode.plane_bytes += round_up(lanes * registers[k].lane_bytes, cache_line);
    }
  }
}

}  // namespace

Bytecode compile(const ap_program& program, const KernelSet& kernels, Lengths lengths) {
  Bytecode bytecode;
  bytecode.signature = sdk::check_program(program);
  Listing listing = lower(program, kernels, lengths);
  bytecode.length_bounds = listing.length_bounds;
  optimize(listing, kernels);

  const std::vector<std::size_t> last_uses = find_last_uses(listing);
  Allocation allocation(listing);
  for (const Node& node : listing.prologue)
    bytecode.prologue.push_back(allocation.place_uniform(node));
  place_body(listing, last_uses, kernels, allocation, bytecode);
  note_operands(listing, last_uses, bytecode);
  bytecode.tile_lanes = choose_tile_lanes(allocation, bytecode.signature.reduces);
  lay_out_planes(allocation, bytecode);
  return bytecode;
}

}  // namespace arrayport::cpu
