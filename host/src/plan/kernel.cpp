#include "plan/kernel.hpp"

#include <utility>

namespace arrayport::plan {

bool Size::fits(const Target& target) const {
  // Longer programs take long to compile, and gain little from being one.
  constexpr std::size_t max_instructions = 1500;
  return instructions <= max_instructions && operands <= target.max_operands &&
         scalars <= target.max_scalars;
}

Space Space::unrolled_along(const Lines& lines) {
  Space space{.order = {}, .copies = lines.length};
  space.copy_stride = static_cast<std::int64_t>(lines.inner);
  space.order.add_axis(lines.inner, 1);
  space.order.add_axis(lines.outer, static_cast<std::int64_t>(lines.inner * lines.length));
  return space;
}

Kernel::Kernel(Space given, const std::optional<Access>& results) : space(std::move(given)) {
  Box box(space.order.extents, space.reduced_rank);
  std::vector<AccessId> whole;
  for (Access access = space.order.access; whole.size() < space.copies;) {
    whole.push_back(box.add(access));
    access.offset += space.copy_stride;
  }
  const AccessId written =
      box.add(results.value_or(in_order(space.order.extents, space.reduced_rank)));
  pieces.push_back({std::move(box), std::move(whole), written});
  pieces.back().size.operands = 1;  // for a flag
}

std::int64_t seam_of(const Tape& tape, const Value& concatenation) {
  const Extents& extents = tape.map_of(concatenation).extents;
  return static_cast<std::int64_t>(tape[concatenation.input[0]].count / extents[0] / extents[2]);
}

Place place_of(const Tape& tape, const Value& call, std::size_t input) {
  const ValueId value = call.input.at(input);
  return tape.call_of(call).overwritten == input ? Place{value, 0} : place_of(tape, value);
}

Place place_of(const Tape& tape, ValueId value) {
  for (Place place{value, 0};;) {
    const Value& view = tape[place.array];
    if (view.kind != Kind::view || !tape.map_of(view).is_contiguous()) return place;
    const Value& source = tape[view.input[0]];
    if (source.count != view.count && !is_always_in_memory(source)) return place;
    place = {view.input[0], place.offset + tape.map_of(view).access.offset};
  }
}

}  // namespace arrayport::plan
