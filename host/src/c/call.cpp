#include "c/call.hpp"

#include <array>

namespace arrayport::c {
namespace {

Axis axis_in(const Json& value) {
  const std::int64_t axis = value.integer();
  if (axis < 0 || axis >= AP_MAX_AXES) {
    value.reject("expected an axis from 0 to ", AP_MAX_AXES - 1, ", got ", axis);
  }
  return axis;
}

// A list with an entry for each axis.
std::vector<Json> entries_of(const Json& list) {
  std::vector<Json> entries = list.elements();
  if (entries.size() > AP_MAX_AXES) {
    list.reject("expected at most ", AP_MAX_AXES, " entries, got ", entries.size());
  }
  return entries;
}

Slice slice_in(const Json& value) {
  value.allow_keys(std::to_array<std::string_view>({"first", "step", "count"}));
  const auto step = value.find("step");
  const auto count = value.find("count");
  return {value.at("first").integer(), step ? step->integer() : 1, count ? count->natural() : 1};
}

}  // namespace

std::vector<Array> Call::arrays(std::size_t first, std::size_t count) const {
  std::vector<Array> result;
  for (std::size_t k = first; k < inputs.size() && k - first < count; ++k) {
    result.push_back((*this)[k]);
  }
  return result;
}

double Call::number(std::string_view key, double otherwise) const {
  const auto value = options.find(key);
  if (!value) return otherwise;
  if (!value->is_string()) return value->number();
  constexpr double infinity = std::numeric_limits<double>::infinity();
  return value->position_among(std::to_array<std::string_view>({"inf", "-inf"})) == 0 ? infinity
                                                                                      : -infinity;
}

std::int64_t Call::integer(std::string_view key, std::int64_t otherwise) const {
  const auto value = options.find(key);
  return value ? value->integer() : otherwise;
}

std::vector<std::int64_t> Call::integers(std::string_view key) const {
  std::vector<std::int64_t> result;
  for (const Json& entry : entries_of(options.at(key))) result.push_back(entry.integer());
  return result;
}

Shape Call::shape(std::string_view key) const {
  std::vector<Extent> extents;
  for (const Json& entry : entries_of(options.at(key))) extents.push_back(entry.natural());
  return Shape(extents);
}

ElementType Call::type() const {
  const auto value = options.find("type");
  return value ? value->element_type() : ElementType::f64;
}

std::size_t Call::position_among(std::string_view key, Words names) const {
  const auto value = options.find(key);
  return value ? value->position_among(names) : 0;
}

Axis Call::axis() const {
  const auto value = options.find("axis");
  if (value) return axis_in(*value);
  return (is_sparse(0) ? sparse(0).shape() : (*this)[0].shape()).first_non_singleton();
}

std::vector<Axis> Call::axis_list(std::string_view key) const {
  std::vector<Axis> result;
  for (const Json& entry : entries_of(options.at(key))) result.push_back(axis_in(entry));
  return result;
}

Axes Call::axes() const {
  const auto value = options.find("axes");
  if (!value) return {};
  if (!value->is_string()) return Axes(axis_list("axes"));
  value->position_among(std::to_array<std::string_view>({"all"}));
  return Axes::all();
}

Nans Call::nans(Nans otherwise) const {
  return options.find("nans") ? choice<Nans>("nans", {"include", "omit"}) : otherwise;
}

std::vector<Subscript> Call::subscripts(std::size_t first) const {
  const Json list = options.at("subscripts");
  std::vector<Subscript> result;
  std::size_t next = first;
  for (const Json& entry : entries_of(list)) {
    if (!entry.is_string()) {
      result.emplace_back(slice_in(entry));
    } else if (entry.position_among(std::to_array<std::string_view>({":", "input"})) == 0) {
      result.emplace_back(All{});
    } else if (next++ < inputs.size()) {
      result.emplace_back((*this)[next - 1]);
    }
  }
  if (next != inputs.size()) list.reject("they call for ", next, " inputs, got ", inputs.size());
  return result;
}

}  // namespace arrayport::c
