#include "trial.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <limits>

namespace arrayport::conformance {
namespace {

constexpr std::int64_t guard_elements = 64;
constexpr std::byte guard_byte{0xA5};

bool is_close(const Number& actual, const Number& expected, const Tolerance& tolerance) {
  if (!is_floating(expected.type)) return false;
  const bool is_single = part_type(expected.type) == ElementType::f32;
  const std::complex<double> got = widened(actual);
  const std::complex<double> wanted = widened(expected);
  const double least_normal =
      is_single ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
  const double magnitude = std::max(
      {std::abs(wanted.real()), std::abs(wanted.imag()), tolerance.least_magnitude, least_normal});
  const double allowed = magnitude * (is_single ? 0x1p-23 : 0x1p-52) * tolerance.ulps;
  const auto agree = [&](double a, double b) {
    if (std::isnan(b)) return std::isnan(a) || tolerance.nan_is_unspecified;
    if (a == b) return tolerance.any_zero || std::signbit(a) == std::signbit(b);
    return std::isfinite(b) && std::abs(a - b) <= allowed;
  };
  return agree(got.real(), wanted.real()) && agree(got.imag(), wanted.imag());
}

std::string judgement(const Operand& operand, const Bytes& actual, std::uint64_t count) {
  for (std::uint64_t k = 0; k < count; ++k) {
    const std::int64_t position = operand.geometry.offset + static_cast<std::int64_t>(k);
    std::string problem = operand.judge(k, element_at(actual.data(), operand.type, position));
    if (!problem.empty()) return problem;
  }
  return "";
}

std::string difference(const Operand& operand, const Bytes& actual, const Bytes& expected) {
  if (actual == expected) return "";
  const std::size_t size = size_of(operand.type);
  for (std::size_t at = 0; at < actual.size(); at += size) {
    if (std::memcmp(&actual[at], &expected[at], size) == 0) continue;
    const auto position = static_cast<std::int64_t>(at / size);
    const std::string place = "element " + std::to_string(position - operand.geometry.offset);
    const bool is_guard = std::all_of(&expected[at], &expected[at] + size,
                                      [](std::byte byte) { return byte == guard_byte; });
    const Number got = element_at(actual.data(), operand.type, position);
    if (is_guard) return place + " was overwritten with " + text_of(got);
    const Number wanted = element_at(expected.data(), operand.type, position);
    if (is_close(got, wanted, operand.tolerance)) continue;
    return place + " is " + text_of(got) + ", not " + text_of(wanted);
  }
  return "";
}

}  // namespace

std::string text_of(const Number& number) {
  std::ostringstream text;
  text << std::setprecision(17);
  if (number.type == ElementType::logical) return std::to_string(number.as<std::uint8_t>());
  with_native(number.type, [&]<class T>(T) { text << +number.as<T>(); });
  return text.str();
}

std::string text_of(const Extents& extents) {
  std::string text;
  for (const std::uint64_t extent : extents)
    text += (text.empty() ? "" : "x") + std::to_string(extent);
  return text;
}

Operand::Operand(ElementType element, const Extents& extents,
                 const std::vector<std::int64_t>& strides, std::int64_t misalignment)
    : type(element) {
  const auto [lowest, highest] = sdk::reach("operand", 0, extents, strides);
  geometry.offset = guard_elements + misalignment - lowest;
  std::copy(strides.begin(), strides.end(), geometry.strides);
  bytes.assign((geometry.offset + highest + 1 + guard_elements) * size_of(type), guard_byte);
}

void Operand::fill(const Extents& extents, const std::function<Number(std::uint64_t)>& value) {
  for (std::uint64_t k = 0, count = sdk::element_count(extents); k < count; ++k) {
    std::int64_t position = geometry.offset;
    for (std::uint64_t axis = 0, rest = k; axis < extents.size(); rest /= extents[axis++]) {
      position += static_cast<std::int64_t>(rest % extents[axis]) * geometry.strides[axis];
    }
    set_element(bytes.data(), position, value(k));
  }
}

std::vector<std::string> Trial::run(Device& device, ap_plan* plan,
                                    const std::function<void(const ap_arguments&)>& oracle) const {
  std::vector<Owned<ap_buffer>> buffers;
  std::vector<Bytes> expected;
  std::vector<ap_operand> on_device;
  std::vector<ap_operand> on_host;
  for (const Operand& operand : operands) {
    const std::size_t owner = operand.shares_buffer_of.value_or(buffers.size());
    buffers.push_back(operand.bytes.empty() ? nullptr : device.upload(operand.bytes));
    expected.push_back(operand.bytes);
    on_device.emplace_back(operand.geometry).buffer = buffers[owner].get();
    on_host.emplace_back(operand.geometry).buffer =
        reinterpret_cast<ap_buffer*>(expected[owner].data());
  }
  ap_arguments arguments{sizeof arguments,
                         static_cast<std::uint32_t>(extents.size()),
                         reduced_rank,
                         {},
                         on_device.data(),
                         scalars.data(),
                         static_cast<std::uint32_t>(operands.size()),
                         static_cast<std::uint32_t>(scalars.size())};
  std::copy(extents.begin(), extents.end(), arguments.extents);
  device.run(plan, arguments);
  arguments.operands = on_host.data();
  oracle(arguments);

  std::vector<std::string> problems(operands.size());
  for (std::size_t slot = 0; slot < operands.size(); ++slot) {
    if (!buffers[slot]) continue;
    if (const auto& known = operands[slot].known_result) {
      set_element(expected[slot].data(), operands[slot].geometry.offset, *known);
    }
    const Bytes actual = device.read(buffers[slot].get(), 0, expected[slot].size());
    problems[slot] = operands[slot].judge
                         ? judgement(operands[slot], actual, sdk::element_count(extents))
                         : difference(operands[slot], actual, expected[slot]);
  }
  return problems;
}

}  // namespace arrayport::conformance
