#include "routines/run.hpp"

#include <algorithm>
#include <array>

#include "trial.hpp"

namespace arrayport::conformance {
namespace {

using sdk::Routine;
using sdk::RoutineOperand;

enum class PageLayout : std::uint8_t {
  packed,    // from the very start of each buffer
  padded,    // at odd offsets, and views have gaps
  shared_a,  // one page of that view serves for all
  shared_b,
};
constexpr std::array layout_names{"packed", "padded", "A shared", "B shared"};

// An operand's buffer, in host memory.
class Image {
 public:
  Image(const RoutineOperand& shape, std::uint64_t pages, PageLayout layout, bool is_shared)
      : shape_(shape),
        operand_(shape.type, {shape.rows, shape.columns, pages}, strides(shape, layout, is_shared),
                 1) {
    if (layout != PageLayout::packed) return;
    const std::int64_t guard = std::exchange(operand_.geometry.offset, 0) * size_of(shape.type);
    operand_.bytes.erase(operand_.bytes.begin(), operand_.bytes.begin() + guard);
  }

  Bytes& bytes() { return operand_.bytes; }
  const ap_operand& geometry() const { return operand_.geometry; }

  Matrix get(std::uint64_t page) const {
    return {shape_.rows, shape_.columns, [&](auto i, auto j) {
              return widened(element_at(operand_.bytes.data(), shape_.type, at(i, j, page)));
            }};
  }

  void set(std::uint64_t page, const Matrix& matrix) {
    for (std::uint64_t k = 0; k < matrix.values.size(); ++k) {
      set_element(bytes().data(), at(k % matrix.rows, k / matrix.rows, page),
                  from_complex(matrix.values[k], shape_.type));
    }
  }

  // Takes on what a run has left, which may differ only where the operand is written.
  void update(const Bytes& result, std::uint64_t pages) {
    const std::int64_t size = size_of(shape_.type);
    const std::int64_t start = geometry().offset * size;
    if (shape_.is_written()) {
      std::copy_n(result.begin() + start, shape_.count() * pages * size, bytes().begin() + start);
    }
    const auto change = std::mismatch(result.begin(), result.end(), bytes().begin()).first;
    if (change == result.end()) return;
    throw Error(ErrorCode::failed, "element ", (change - result.begin()) / size - geometry().offset,
                " of ", shape_.name, " was overwritten");
  }

 private:
  static std::vector<std::int64_t> strides(const RoutineOperand& shape, PageLayout layout,
                                           bool is_shared) {
    const bool has_gaps = shape.use == RoutineOperand::Use::view && layout == PageLayout::padded;
    const std::int64_t column = shape.rows + (has_gaps ? 3 : 0);
    const std::int64_t page = column * shape.columns + (has_gaps ? 5 : 0);
    return {1, column, is_shared ? 0 : page};
  }

  std::int64_t at(std::int64_t row, std::int64_t column, std::int64_t page) const {
    return geometry().offset + row + column * geometry().strides[1] + page * geometry().strides[2];
  }

  RoutineOperand shape_;
  Operand operand_;
};

class Run {
 public:
  Run(const Routine& routine, const std::vector<Page>& pages, PageLayout layout)
      : routine_(routine), trims_(layout == PageLayout::packed) {
    for (std::size_t slot = 0; slot < pages[0].size(); ++slot) {
      const RoutineOperand shape = routine.operand(slot);
      if (!shape.is_present()) continue;
      const bool is_shared =
          slot < 2 && layout == (slot == 0 ? PageLayout::shared_a : PageLayout::shared_b);
      Image& image =
          images_.try_emplace(slot, shape, pages.size(), layout, is_shared).first->second;
      for (std::uint64_t page = 0; page < pages.size(); ++page) image.set(page, pages[page][slot]);
    }
  }

  // As the buffers hold them, and so rounded to their types.
  std::vector<Page> pages() const {
    std::vector<Page> all(routine_.pages, Page(info(routine_.kind).operand_count));
    for (const auto& [slot, image] : images_) {
      for (std::uint64_t page = 0; page < all.size(); ++page) all[page][slot] = image.get(page);
    }
    return all;
  }

  void on(Device& device, ap_plan* plan) {
    std::vector<Owned<ap_buffer>> buffers;
    std::vector<ap_operand> operands(info(routine_.kind).operand_count);
    for (auto& [slot, image] : images_) {
      operands[slot] = image.geometry();
      operands[slot].buffer = buffers.emplace_back(device.upload(image.bytes())).get();
    }
    if (routine_.kind == sdk::RoutineKind::product && routine_.has(AP_UPPER)) {
      operands[1] = operands[0];
    }
    const auto count = static_cast<std::uint32_t>(operands.size());
    device.run(plan,
               {sizeof(ap_arguments), 1, 0, {routine_.pages}, operands.data(), nullptr, count, 0});
    if (trims_) device.trim();  // while the work may still be queued
    for (auto& [slot, image] : images_) {
      image.update(device.read(operands[slot].buffer, 0, image.bytes().size()), routine_.pages);
    }
  }

 private:
  const Routine& routine_;
  bool trims_;
  std::map<std::size_t, Image> images_;  // by slot
};

std::vector<PageLayout> layouts_for(const Routine& routine, Content content) {
  std::vector<PageLayout> layouts{PageLayout::padded};
  const bool is_slow_to_judge = routine.operand(0).count() * routine.pages > 1 << 16;
  if (content != Content::ordinary || is_slow_to_judge) return layouts;
  layouts.push_back(PageLayout::packed);
  if (routine.pages == 1 || (routine.kind == sdk::RoutineKind::product && routine.has(AP_UPPER))) {
    return layouts;
  }
  if (routine.operand(0).use == RoutineOperand::Use::view) layouts.push_back(PageLayout::shared_a);
  if (routine.operand(1).use == RoutineOperand::Use::view) layouts.push_back(PageLayout::shared_b);
  return layouts;
}

}  // namespace

void try_routine(Device& device, const Routine& routine, Content content) {
  const ap_routine parameters = routine.parameters();
  ap_plan* plan = device.plan_for(info(routine.kind).name, &parameters,
                                  std::as_bytes(std::span(&parameters, 1)));
  const auto content_of = [&](std::uint64_t page) {
    return page == routine.pages / 2 ? content : Content::ordinary;
  };
  std::vector<Page> inputs;
  for (std::uint64_t page = 0; page < routine.pages; ++page) {
    inputs.push_back(make_page(routine, content_of(page), page));
  }
  for (const PageLayout layout : layouts_for(routine, content)) {
    std::string place = layout_names.at(static_cast<std::size_t>(layout));
    try {
      Run run(routine, inputs, layout);
      const std::vector<Page> before = run.pages();
      run.on(device, plan);
      const std::vector<Page> after = run.pages();
      const std::string prefix = place + ", page ";
      for (std::uint64_t page = 0; page < routine.pages; ++page) {
        place = prefix + std::to_string(page);
        judge_page(routine, content_of(page), before[page], after[page]);
      }
    } catch (const Error& error) {
      throw Error(error.code(), place, ": ", error.what());
    }
  }
}

}  // namespace arrayport::conformance
