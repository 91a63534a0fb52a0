// Every mode of every routine, on both sides of the sizes at which providers change their method.
// Unless the check is full, they take f64 and complex_f32, and the costly ones only the first.
#include <array>

#include "cases/cases.hpp"
#include "routines/run.hpp"
#include "trial.hpp"

namespace arrayport::conformance {
namespace {

using sdk::Routine;
using sdk::RoutineKind;
using enum Content;

enum class Cost : std::uint8_t {
  low,
  high,       // it is slow to judge, or a library is likely to compile for it
  full_only,  // the same, and it adds little to the others, so a matrix takes one type
};

struct Size {
  std::uint64_t m, n, k;
  std::uint64_t pages = 1;
  Cost cost = Cost::low;
  std::uint64_t entries = 0;
};

struct Family {
  RoutineKind kind;
  std::vector<Size> sizes;
  std::vector<Content> contents;  // tried on the sizes with three pages
};

std::vector<Family> families() {
  using enum RoutineKind;
  using enum Cost;
  // clang-format off
  return {
      {product,
       {{1, 1, 1}, {5, 5, 7, 3}, {3, 4, 2, 150}, {19, 19, 33, 3}, {70, 1, 45}, {1, 37, 50, 2},
        {9, 6, 1}, {1, 1, 5003}, {3, 3, 2100, 2}, {270, 250, 260, 1, high},
        {256, 256, 256, 2, full_only}},
       {non_finite}},
      {triangular_solve,
       {{1, 1, 0}, {7, 3, 0, 3}, {4, 2, 0, 150}, {32, 1, 0}, {41, 5, 0, 3}, {131, 1, 0},
        {520, 260, 0, 1, full_only}},
       {ill_conditioned, singular, non_finite}},
      {solve,
       {{1, 1, 0, 2}, {2, 3, 0, 3}, {8, 1, 0, 150}, {13, 13, 0, 3}, {32, 2, 0, 3}, {2, 1, 0, 33000, high}},
       {ill_conditioned, singular, non_finite}},
      {lu,
       {{1, 1, 0}, {9, 9, 0, 3}, {12, 5, 0, 3}, {5, 12, 0, 3}, {6, 6, 0, 150}, {64, 64, 0},
        {40, 40, 0, 3}, {100, 100, 0, 3}, {150, 70, 0}, {70, 150, 0}, {1100, 66, 0, 3},
        {600, 590, 0, 1, high}},
       {ill_conditioned, singular, non_finite}},
      {cholesky,
       {{1, 0, 0}, {9, 0, 0, 3}, {6, 0, 0, 150}, {40, 0, 0, 3}, {64, 0, 0}, {100, 0, 0, 3}, {140, 0, 0},
        {1060, 0, 0, 1, full_only}},
       {ill_conditioned, singular, non_finite}},
      {qr,
       {{1, 1, 1}, {9, 9, 9, 3}, {12, 5, 5, 3}, {12, 5, 12}, {12, 5, 0}, {5, 12, 5}, {6, 4, 4, 150},
        {80, 70, 70, 3}, {140, 66, 140}, {140, 66, 0}, {66, 140, 66}, {3000, 5, 5},
        {1100, 30, 30, 3}, {620, 580, 580, 1, full_only}},
       {ill_conditioned, singular, non_finite, huge, tiny}},
      {svd,
       {{1, 1, 1}, {9, 9, 9, 3}, {12, 5, 5, 3}, {12, 5, 12, 2}, {12, 5, 0, 2}, {4, 3, 3, 150},
        {45, 34, 34, 3}, {70, 34, 70}, {70, 34, 0}},
       {ill_conditioned, singular, huge, tiny}},
      {hermitian_eigen, {{1, 0, 0}, {9, 0, 0, 3}, {70, 0, 0}}, {ill_conditioned, singular}},
      {eigen, {{1, 0, 0}, {9, 0, 0, 3}, {80, 0, 0}}, {ill_conditioned, singular}},
      {fft,
       {{2, 1, 1}, {7, 1, 1, 3}, {12, 1, 1, 3}, {6, 5, 1, 3}, {5, 4, 3, 2}, {8, 3, 4, 2}, {97, 1, 1},
        {60, 64, 1, 2, high}, {41, 18, 1, 1, high}, {331, 1, 1, 3, high}, {1024, 1, 1, 5, full_only},
        {2, 1, 1, 20000, full_only}, {1155, 1, 1, 2, full_only}, {37, 53, 1, 2, full_only},
        {18, 17, 20, 2, full_only}, {3, 2000, 1, 1, full_only}, {4099, 1, 1, 1, full_only},
        {1 << 18, 1, 1, 1, full_only}, {211 * 331, 1, 1, 2, full_only}},
       {non_finite}},
      {fft_across,
       {{1, 2, 0}, {5, 7, 0, 3}, {19, 12, 0, 3}, {70, 64, 0, 2}, {33, 331, 0, 1, high}},
       {non_finite}},
      {sparse_product,
       {{1, 1, 1, 1, low, 1}, {23, 1, 17, 1, low, 60}, {23, 4, 17, 1, low, 60},
        {5000, 1, 60, 1, low, 20000}, {40, 3, 3000, 1, low, 9000}},
       {non_finite}},
  };
  // clang-format on
}

bool exists(const Routine& routine) {
  const auto is_sound = [&](unsigned transposes, unsigned conjugates) {
    return !routine.has(conjugates) || (routine.has(transposes) && is_complex(routine.type));
  };
  const bool turns_one = routine.has(AP_TRANSPOSE_A) != routine.has(AP_TRANSPOSE_B);
  return (routine.mode & ~info(routine.kind).modes) == 0 && routine.has_valid_sizes() &&
         is_sound(AP_TRANSPOSE_A, AP_CONJUGATE_A) && is_sound(AP_TRANSPOSE_B, AP_CONJUGATE_B) &&
         (routine.kind != RoutineKind::product || !routine.has(AP_UPPER) || turns_one);
}

// Judging a large matrix is slow too, so it takes only the last mode and the plain one.
std::vector<Routine> forms_of(const Kit& kit, RoutineKind kind, ElementType type,
                              const Size& size) {
  std::vector<Routine> forms;
  for (unsigned mode = 0; mode <= info(kind).modes; ++mode) {
    const Routine form{kind, type, mode, size.m, size.n, size.k, size.pages, size.entries};
    if (exists(form)) forms.push_back(form);
  }
  const bool takes_all = size.cost == Cost::low || (kind == RoutineKind::fft && kit.settings.full);
  if (!takes_all && forms.size() > 2) forms = {forms.front(), forms.back()};
  return forms;
}

std::vector<ElementType> types_for(const Kit& kit, RoutineKind kind, Cost cost) {
  using enum ElementType;
  std::vector<ElementType> types{f64, complex_f32, f32, complex_f64};
  if (is_transform(kind)) types = {complex_f64, complex_f32};
  std::erase_if(types, [&](ElementType type) { return !kit.has(type); });
  const std::size_t count = cost == Cost::low ? 2 : cost == Cost::high ? 1 : 0;
  if (!kit.settings.full) types.resize(std::min(types.size(), count));
  if (cost == Cost::full_only && kind != RoutineKind::fft && types.size() > 1) types = {types[1]};
  return types;
}

void check(Kit& kit, const Routine& routine, Content content) {
  constexpr std::array content_names{
      "ordinary", "ill-conditioned", "singular", "non-finite", "huge", "tiny"};
  const std::string_view operation = info(routine.kind).name;
  const std::string name = path("routine", operation.substr(0, operation.find('/')),
                                "mode" + std::to_string(routine.mode), routine.type,
                                text_of({routine.m, routine.n, routine.k, routine.pages}),
                                content_names.at(static_cast<std::size_t>(content)));
  const std::uint64_t points = routine.operand(0).count() + routine.operand(1).count();
  if (points * routine.pages > kit.settings.max_points) return;
  kit.check(name, [&] { try_routine(kit.device, routine, content); });
}

bool allows(const Routine& routine, Content content) {
  if (routine.kind == RoutineKind::sparse_product) return routine.m > 1;
  return routine.pages == 3 && !(content == singular && routine.has(AP_UNIT_DIAGONAL));
}

}  // namespace

void check_routines(Kit& kit) {
  for (const Family& family : families()) {
    for (const Size& size : family.sizes) {
      for (const ElementType type : types_for(kit, family.kind, size.cost)) {
        for (const Routine& routine : forms_of(kit, family.kind, type, size)) {
          check(kit, routine, ordinary);
          for (const Content content : family.contents) {
            if (allows(routine, content)) check(kit, routine, content);
          }
        }
      }
    }
  }
}

}  // namespace arrayport::conformance
