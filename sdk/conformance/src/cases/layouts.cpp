// Loads and stores of every type, in every layout, at awkward sizes.
#include "cases/cases.hpp"
#include "pack.hpp"

namespace arrayport::conformance {
namespace {

std::vector<Scene> scenes_of(std::initializer_list<Extents> shapes) {
  std::vector<Scene> scenes;
  for (const Extents& extents : shapes) {
    for (const Layout layout : layouts) {
      if (extents.size() > 1 || layout < Layout::transposed) scenes.push_back({layout, extents});
    }
  }
  return scenes;
}

Case copy_case(std::string_view name, ElementType type) {
  return {path("map", name, type),
          [type](Pack& pack) { pack.store(pack.load(type, Sample::first)); }};
}

Case in_place_case(ElementType type) {
  return {path("map/in-place", type), [type](Pack& pack) {
            const sdk::Value before = pack.load(type, Sample::small);
            pack.store_in_place(pack.add(AP_OP_add, type, {before, before}));
            pack.store(before);
          }};
}

// The new value is ready before the old one has been loaded.
Case exchange_case(ElementType type) {
  return {path("map/exchange", type), [type](Pack& pack) {
            const sdk::Value other = pack.load(type, Sample::first);
            const sdk::Value after = pack.add(AP_OP_add, type, {other, other});
            const sdk::Value before = pack.load(type, Sample::small);
            pack.store_in_place(after);
            pack.store(before);
          }};
}

// As a program on 3 x N points has them. One field is then overwritten where it was read.
Case records_case(ElementType type) {
  return {path("map/records", type), [type](Pack& pack) {
            const std::vector<sdk::Value> point = pack.load_record(type, 3);
            pack.store_in_place(point[0]);
            pack.store_record(std::array{point[2], point[1]});
          }};
}

}  // namespace

void check_layouts(Kit& kit) {
  using enum ElementType;
  std::vector<Case> together;
  for (const ElementType type : kit.types()) together.push_back(copy_case("copy", type));
  run_packed(kit, together,
             scenes_of({{1},
                        {33},
                        {1025},
                        {1, 7},
                        {3, 401},
                        {401, 3},
                        {70, 37},
                        {5, 33, 9},
                        {3, 2, 1, 3, 2, 2, 3, 5}}));

  // A small kernel may take a wider path than a large one.
  for (const ElementType type : kit.types()) {
    if (!kit.settings.full && type != u8 && type != f32 && type != i64) continue;
    run_packed(kit, {copy_case("copy-alone", type)},
               scenes_of({{32}, {35}, {4099}, {70001}, {36, 9}, {257, 129}}));
  }
  run_packed(kit, {in_place_case(f32), in_place_case(i16), exchange_case(i32)},
             {{Layout::contiguous, {4099}}, {Layout::reversed, {130}}, {Layout::strided, {70001}}});
  for (const ElementType type : kit.types()) {
    if (!kit.settings.full && type != f32) continue;
    run_packed(kit, {records_case(type)},
               {{Layout::contiguous, {1}},
                {Layout::reversed, {700}},
                {Layout::strided, {257}},
                {Layout::offset, {35, 11}}});
  }
}

}  // namespace arrayport::conformance
