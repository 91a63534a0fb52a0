#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

#include "arrayport/evaluator.hpp"

namespace arrayport::evaluator {
namespace {

using sdk::Primitive;
using Op = sdk::Elementwise;

struct Elements {
  const ap_operand& operand;
  ElementType type;

  std::int64_t size() const { return static_cast<std::int64_t>(operand.length); }
  Number operator[](std::int64_t k) const {
    return element_at(operand.buffer, type, operand.offset + k);
  }
  void set(std::int64_t k, const Number& value) const {
    set_element(operand.buffer, operand.offset + k, value);
  }
};

void scan(Op combine, Elements x, Elements y, std::int64_t inner, std::int64_t length) {
  for (std::int64_t k = 0; k < x.size(); ++k) {
    y.set(k, k / inner % length == 0 ? x[k] : evaluate(combine, y[k - inner], x[k]));
  }
}

void recurrence(Elements x, Elements y, Elements a, std::int64_t inner, std::int64_t length) {
  for (std::int64_t k = 0; k < x.size(); ++k) {
    Number value = x[k];
    for (std::int64_t back = 1; back <= std::min(a.size(), k / inner % length); ++back) {
      value =
          evaluate(Op::subtract, value, evaluate(Op::multiply, a[back - 1], y[k - back * inner]));
    }
    y.set(k, value);
  }
}

void compress(const std::function<Number(std::int64_t)>& source, Elements y, Elements mask) {
  for (std::int64_t k = 0, next = 0; next < y.size(); ++k) {
    if (mask[k].as<bool>()) y.set(next++, source(k));
  }
}

void sort(const Primitive& primitive, Elements x, Elements y, std::int64_t length) {
  const auto is_below = [](const Number& a, const Number& b) {
    return evaluate(Op::less, a, b).as<bool>() ||
           (evaluate(Op::equal, a, a).as<bool>() && !evaluate(Op::equal, b, b).as<bool>());
  };
  for (std::int64_t start = 0; start < x.size(); start += length) {
    std::vector<std::int64_t> order(length);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(), [&](std::int64_t a, std::int64_t b) {
      if (primitive.has(AP_SORT_DESCENDING)) std::swap(a, b);
      return is_below(x[start + a], x[start + b]);
    });
    for (std::int64_t k = 0; k < length; ++k) {
      y.set(start + k, primitive.has(AP_SORT_ORDER) ? Number::of(order[k]) : x[start + order[k]]);
    }
  }
}

void scatter(unsigned mode, Elements x, Elements y, Elements indices) {
  for (std::int64_t k = 0; k < x.size(); ++k) {
    const auto at = indices[k].as<std::int64_t>();
    if (at < 0 || at >= y.size()) continue;
    y.set(at, sdk::is_fold(mode) ? evaluate(sdk::combiner_of(mode), y[at], x[k]) : x[k]);
  }
}

void convolve(const sdk::Convolution& sizes, Elements x, Elements y, Elements w, bool skips_zeros) {
  for (std::int64_t i = 0; i < y.size(); ++i) {
    Number sum{y.type, {}};
    for (std::int64_t k = 0; k < w.size(); ++k) {
      std::int64_t at = 0;
      bool exists = !skips_zeros || evaluate(Op::not_equal, w[k], Number{w.type, {}}).as<bool>();
      for (std::int64_t axis = 0, rest_i = i, rest_k = k, stride = 1; axis < AP_MAX_RANK; ++axis) {
        const std::int64_t coordinate =
            rest_i % sizes.output[axis] + sizes.origin[axis] - rest_k % sizes.weights[axis];
        exists = exists && coordinate >= 0 && coordinate < sizes.input[axis];
        at += coordinate * stride;
        rest_i /= sizes.output[axis];
        rest_k /= sizes.weights[axis];
        stride *= sizes.input[axis];
      }
      if (exists) sum = evaluate(Op::add, sum, evaluate(Op::multiply, w[k], x[at]));
    }
    y.set(i, sum);
  }
}

}  // namespace

void run_primitive(const Primitive& primitive, const ap_arguments& arguments) {
  const auto operand = [&](std::size_t slot) {
    return Elements{arguments.operands[slot], primitive.type_of(slot)};
  };
  const Elements x = operand(Primitive::input);
  const Elements y = operand(Primitive::output);
  const auto first = static_cast<std::int64_t>(arguments.extents[0]);
  const auto second = static_cast<std::int64_t>(arguments.extents[1]);
  switch (primitive.kind) {
    using enum sdk::PrimitiveKind;
    case scan: return evaluator::scan(sdk::combiner_of(primitive.mode), x, y, first, second);
    case recurrence: return evaluator::recurrence(x, y, operand(Primitive::extra), first, second);
    case compress:
      return evaluator::compress(
          [&](std::int64_t k) {
            return primitive.has(AP_COMPRESS_POSITIONS) ? Number::of(k) : x[k];
          },
          y, operand(Primitive::extra));
    case find:
      return evaluator::compress(
          [](std::int64_t k) { return Number::of(static_cast<double>(k + 1)); }, y, x);
    case sort: return evaluator::sort(primitive, x, y, first);
    case scatter: return evaluator::scatter(primitive.mode, x, y, operand(Primitive::extra));
    case convolve:
      return evaluator::convolve(sdk::Convolution(arguments), x, y, operand(Primitive::extra),
                                 primitive.has(AP_CONVOLVE_SKIPS_ZEROS));
  }
}

}  // namespace arrayport::evaluator
