#include "run/execute.hpp"

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "device/launch.hpp"

namespace arrayport::run {
namespace {

class Execution {
 public:
  Execution(graph::Graph& graph, const plan::Plan& plan, Bindings& bindings)
      : graph_(graph), plan_(plan), bindings_(bindings), buffers_(plan.buffers.size()) {
    bindings_.resize(plan.slot_count);
    for (std::size_t place = 0; place < buffers_.size(); ++place) {
      buffers_[place].node = bindings_[plan.buffers[place].slot].node;
      if (buffers_[place].node != nullptr) graph::Graph::keep(*buffers_[place].node);
    }
  }
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  ~Execution() {
    for (Buffer& buffer : buffers_) release(buffer);
  }

  void anticipate() {
    device::Device& device = graph_.devices.selected();
    if (!device.context.anticipates()) return;
    for (const plan::Step& step : plan_.steps)
      with_launch(step, [&](const device::Launch& work) { device::anticipate(device, work); });
  }

  bool run() {
    if (plan_.flag != plan::no_slot) bind_flag();
    for (const plan::Step& step : plan_.steps) {
      for (const plan::Step::Allocation& allocation : step.allocates) allocate(allocation);
      graph_.devices.ledger().profiler.is_on() ? launch_profiled(step) : launch(step);
      for (const auto& [place, donor] : step.allocates) {
        if (donor) buffers_[place].data = take_data(buffers_[*donor]);
      }
      for (const std::uint32_t place : step.completes) complete(buffers_[place]);
      for (const std::uint32_t place : step.releases) release(buffers_[place]);
    }
    const bool is_raised =
        plan_.flag != plan::no_slot &&
        graph_.flag.was_raised(beside_flag_ != nullptr ? beside_flag_->data.get() : nullptr);
    for (Buffer& speculative : buffers_) {
      if (speculative.node == nullptr) continue;
      speculative.node->mispredicted = is_raised;
      if (!is_raised) complete(speculative);
    }
    return is_raised;
  }

 private:
  struct Buffer {
    graph::Node* node = nullptr;         // kept alive while the plan has a use for it
    std::unique_ptr<device::Data> data;  // until the node takes it
  };

  void bind_flag() {
    device::Device& device = graph_.devices.selected();
    const auto number = std::ranges::find_if(plan_.buffers, [](const plan::Buffer& buffer) {
      return buffer.count == 1 && buffer.is_speculative && buffer.demand == plan::Demand::required;
    });
    if (number != plan_.buffers.end() && !device.context.computes_in_host_memory())
      beside_flag_ = &buffers_[number - plan_.buffers.begin()];
    bindings_[plan_.flag].data = &graph_.flag.lowered(device.memory, beside_flag_ != nullptr);
    bindings_[plan_.flag].offset = graph::Flag::offset;
  }

  void allocate(const plan::Step::Allocation& allocation) {
    const plan::Buffer& buffer = plan_.buffers[allocation.buffer];
    if (allocation.in_place_of) {
      bindings_[buffer.slot].data = bindings_[plan_.buffers[*allocation.in_place_of].slot].data;
      return;
    }
    Buffer& made = buffers_[allocation.buffer];
    const std::uint64_t size = buffer.count * size_of(buffer.type);
    made.data = &made == beside_flag_
                    ? graph_.flag.room_for_number(graph_.devices.selected().memory, size)
                    : std::make_unique<device::Data>(size);
    bindings_[buffer.slot].data = made.data.get();
  }

  // The donor's node goes as soon as its readers have been stored, which is next.
  static std::unique_ptr<device::Data> take_data(Buffer& donor) noexcept {
    return std::move(donor.data ? donor.data : donor.node->data);
  }

  void complete(Buffer& buffer) noexcept {
    if (buffer.node != nullptr) graph_.fill(*buffer.node, std::move(buffer.data));
  }

  void release(Buffer& buffer) noexcept {
    buffer.data.reset();
    if (buffer.node != nullptr) graph_.drop(*std::exchange(buffer.node, nullptr));
  }

  void launch_profiled(const plan::Step& step) {
    device::Profiler& profiler = graph_.devices.ledger().profiler;
    std::vector<device::Profiler::Share> shares;
    shares.reserve(step.shares.size());
    for (const auto& [origin, weight] : step.shares) {
      shares.push_back(
          {origin == plan::no_slot ? profiler.current_site() : bindings_[origin].site, weight});
    }
    const device::Profiler::Charge charge(profiler, shares);
    launch(step);
  }

  void launch(const plan::Step& step) {
    with_launch(step, [&](const device::Launch& work) { device::launch(graph_.devices, work); });
  }

  template <class Use>
  void with_launch(const plan::Step& step, const Use& use) {
    static constexpr Binding unbound;
    boost::container::small_vector<device::Operand, 16> operands;
    for (const auto& [slot, access, length, role] : step.operands) {
      const Binding& binding = slot == plan::no_slot ? unbound : bindings_[slot];
      const bool counts = role == sdk::Role::position;
      operands.push_back({counts ? nullptr : binding.data,
                          (counts ? binding.first_position : binding.offset) + access.offset,
                          span_of(access.strides), length});
    }
    boost::container::small_vector<ap_scalar, 16> scalars;
    for (const auto& [slot, literal] : step.scalars) {
      scalars.push_back(slot == plan::no_slot ? literal : bindings_[slot].scalar);
    }
    use({operation_of(step), span_of(step.extents), step.reduced_rank, span_of(operands),
         span_of(scalars)});
  }

  static device::Operation operation_of(const plan::Step& step) {
    if (const auto* code = std::get_if<sdk::ProgramBuilder>(&step.operation))
      return code->program();
    if (const auto* primitive = std::get_if<sdk::Primitive>(&step.operation)) return *primitive;
    return std::get<sdk::Routine>(step.operation);
  }

  graph::Graph& graph_;
  const plan::Plan& plan_;
  Bindings& bindings_;
  boost::container::small_vector<Buffer, 16> buffers_;  // as in the plan
  Buffer* beside_flag_ = nullptr;  // the number that is read back with the flag
};

}  // namespace

bool execute(graph::Graph& graph, const plan::Plan& plan, Bindings& bindings, bool is_new) {
  Execution execution(graph, plan, bindings);
  if (is_new) execution.anticipate();
  return execution.run();
}

}  // namespace arrayport::run
