// A long recurrence runs in chunks, each from rest, and a scan of the states that they end in gives
// the state that each truly starts from. The serial kernel runs only where that does not hold up.
#include <algorithm>

#include "primitive/primitives.hpp"

namespace arrayport::kernels {
namespace {

constexpr std::uint32_t members = 128;

// Two states must fit in registers.
std::uint64_t highest_order(ElementType type) { return is_complex(type) ? 16 : 32; }

// A chunk is long beside its state, and no work-item moves more than a few hundred elements.
std::uint64_t steps_per_chunk(std::uint64_t order) {
  return std::max<std::uint64_t>(64, 4 * order);
}
std::uint64_t states_per_chunk(std::uint64_t order) {
  return std::min<std::uint64_t>(16, 128 / order);
}

Span matrix_across(Pipeline& pipeline, ElementType type, unsigned order, Span source,
                   std::uint64_t steps, bool has_terms) {
  const Span matrix = pipeline.scratch(type, std::uint64_t{order} * order);
  pipeline.launch_teams({"primitives/recurrence_matrix", type, order}, 1, {source, matrix},
                        {steps, has_terms}, members);
  return matrix;
}

void scan_states(Pipeline& pipeline, ElementType type, unsigned order, Span states, Lines lines,
                 Span matrix) {
  const std::uint64_t chunk = states_per_chunk(order);
  const Lines chunks = lines.with_length(divide_up(lines.length, chunk));
  const Span totals = chunks.length > 1 ? pipeline.scratch(type, order * chunks.count()) : states;
  const auto launch = [&](bool writes_outputs) {
    pipeline.launch_teams(
        {"primitives/recurrence_states", type, order}, divide_up(chunks.count(), members),
        {states, matrix, totals},
        {lines.inner, lines.length, chunk, chunks.length, writes_outputs, chunks.count()}, members);
  };
  if (chunks.length > 1) {
    launch(false);
    scan_states(pipeline, type, order, totals, chunks,
                matrix_across(pipeline, type, order, matrix, chunk, false));
  }
  launch(true);
}

}  // namespace

void recurrence(Pipeline& pipeline, ElementType type, Span input, Span output, Span terms,
                std::uint64_t order, Lines lines) {
  Flag flag = pipeline.flag();
  if (pipeline.has_teams() && lines.length > short_line && order <= highest_order(type)) {
    const auto mode = static_cast<unsigned>(order);
    const std::uint64_t chunk = steps_per_chunk(order);
    const Lines chunks = lines.with_length(divide_up(lines.length, chunk));
    const Span states = pipeline.scratch(type, order * chunks.count());
    const auto launch = [&](bool writes_outputs) {
      pipeline.launch({"primitives/recurrence_chunks", type, mode}, chunks.count(),
                      {input, output, terms, states, flag.word},
                      {lines.inner, lines.length, chunk, chunks.length, writes_outputs, flag.mark});
    };
    launch(false);
    scan_states(pipeline, type, mode, states, chunks,
                matrix_across(pipeline, type, mode, terms, chunk, true));
    launch(true);
  } else {
    flag.mark = 0;
  }
  in_stretches(lines.length, divide_up(pipeline.longest_chain(), order),
               [&](auto first, auto last) {
                 pipeline.launch({"primitives/recurrence", type}, lines.inner * lines.outer,
                                 {input, output, terms, flag.word},
                                 {lines.inner, lines.length, order, first, last, flag.mark});
               });
}

// The states of all levels are at most half the points. Each level also has a matrix.
std::uint64_t recurrence_bytes(const Target& target, ElementType type, std::uint64_t points) {
  constexpr std::uint64_t most_levels = 16;
  const std::uint64_t order = highest_order(type);
  const std::uint64_t elements = points / 2 + most_levels * order * order;
  return Pipeline::bytes_for(type, Pipeline::has_teams(target) ? elements : 0) + 512;
}

}  // namespace arrayport::kernels
