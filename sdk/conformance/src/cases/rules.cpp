// The contract's rules on statuses, options, memory and order.
#include <algorithm>
#include <cstddef>
#include <functional>

#include "arrayport/sdk/program_builder.hpp"
#include "cases/cases.hpp"
#include "require.hpp"
#include "samples.hpp"
#include "transfer.hpp"

namespace arrayport::conformance {
namespace {

using enum ElementType;

void require_status(ErrorCode wanted, const std::function<void()>& call) {
  try {
    call();
  } catch (const Error& error) {
    if (error.code() == wanted) return;
    throw Error(ErrorCode::failed, "expected status ", static_cast<int>(wanted), ", but got ",
                error.what());
  }
  throw Error(ErrorCode::failed, "expected status ", static_cast<int>(wanted),
              ", but it succeeded");
}

void describes_itself(Kit& kit) {
  const ap_device_info& info = kit.device.info();
  require(info.name[0] != '\0' && info.name[sizeof info.name - 1] == '\0', "it has no name");
  require(info.largest_buffer_bytes > 0 && info.largest_buffer_bytes <= info.memory_bytes,
          "its largest buffer is 0, or more than its memory");
  ap_device_info older{};
  older.struct_size = offsetof(ap_device_info, memory_bytes);
  const auto describe = [&](std::uint32_t index) {
    Device::attempt("describe",
                    [&](ap_error* e) { return kit.device.table().describe(index, &older, e); });
  };
  describe(kit.settings.device);
  require(older.memory_bytes == 0, "it wrote past struct_size");
  require_status(ErrorCode::unsupported, [&] { describe(1 << 20); });
}

void refuses_unknown_options(Kit& kit) {
  Settings settings = kit.settings;
  settings.options_json = R"({"no such option": 1})";
  require_status(ErrorCode::invalid, [&] { Device(kit.device.table(), settings); });
}

void declines_the_unknown(Kit& kit) {
  require(kit.device.extension<void>("no-such-extension/1") == nullptr, "it offers any extension");
  const auto offer = [&](const char* name, unsigned opcode, ElementType type) {
    sdk::ProgramBuilder code;
    code.add(AP_OP_STORE, type, {code.add(opcode, type, {code.add(AP_OP_LOAD, type)})});
    const ap_program program = code.program();
    require_status(ErrorCode::unsupported, [&] { kit.device.prepare(name, &program); });
  };
  offer("map/999", AP_OP_negate, f32);
  offer(AP_MAP, 60000, f32);
  offer(AP_MAP, AP_OP_negate, ElementType{200});
}

void moves_bytes(Kit& kit) {
  for (const std::uint64_t size : {3, 4099, 21'000'003}) {
    if (size / 16 > kit.settings.max_points) continue;
    Bytes expected = noise(size, 1);
    const auto buffer = kit.device.upload(expected);
    const Bytes patch = noise(size / 3, 2);
    kit.device.write(buffer.get(), 1, patch);
    std::copy(patch.begin(), patch.end(), expected.begin() + 1);
    require(kit.device.read(buffer.get(), 0, size) == expected,
            "the bytes read are not those written");
    require(kit.device.read(buffer.get(), size - 1, 1)[0] == expected.back(),
            "read ignores its offset");
  }
}

void survives_a_failed_allocation(Kit& kit) {
  require_status(ErrorCode::out_of_memory, [&] { kit.device.alloc(std::uint64_t{1} << 60U); });
  const Bytes bytes = noise(64, 3);
  require(kit.device.read(kit.device.upload(bytes).get(), 0, 64) == bytes, "it did not recover");
}

void keeps_its_queue_in_order(Kit& kit) {
  constexpr std::uint64_t size = 1000;
  const Transfer copy(kit.device);
  const auto input = kit.device.alloc(size);
  std::vector<Owned<ap_buffer>> outputs;
  for (std::uint64_t turn = 0; turn < 12; ++turn) {
    kit.device.write(input.get(), 0, noise(size, turn));
    copy.run(input.get(), outputs.emplace_back(kit.device.alloc(size)).get(), size);
  }
  kit.device.sync();
  for (std::uint64_t turn = 0; const auto& output : outputs) {
    require(kit.device.read(output.get(), 0, size) == noise(size, turn++), "work was reordered");
  }
}

void finishes_what_was_given_up(Kit& kit) {
  const Bytes bytes = noise(1000, 4);
  const auto output = kit.device.alloc(bytes.size());
  Transfer{kit.device}.run(kit.device.upload(bytes).get(), output.get(), bytes.size());
  const auto in_its_place = kit.device.upload(noise(bytes.size(), 5));
  kit.device.trim();
  require(kit.device.read(output.get(), 0, bytes.size()) == bytes, "queued work was lost");
}

// Some of a grid's axes stop at 65,535. The input has gaps, so that no two axes can be merged.
void walks_long_axes(Kit& kit) {
  constexpr std::uint64_t length = 65'536 + 5;
  if (4 * length > kit.settings.max_points) return;
  const Transfer copy(kit.device);
  const std::uint64_t size = copy.element_size();
  for (std::size_t long_axis = 0; long_axis < 3; ++long_axis) {
    std::vector<std::uint64_t> extents(3, 2);
    extents[long_axis] = length;
    const auto rows = static_cast<std::int64_t>(extents[0]);
    const auto columns = static_cast<std::int64_t>(extents[1]);
    const std::int64_t page = (rows + 1) * (columns + 1);
    const Bytes bytes = noise(page * extents[2] * size, long_axis);
    Bytes expected;
    for (std::uint64_t line = 0; line < extents[1] * extents[2]; ++line) {
      const std::byte* first = &bytes[(line % columns * (rows + 1) + line / columns * page) * size];
      expected.insert(expected.end(), first, first + rows * size);
    }
    const auto output = kit.device.upload(Bytes(expected.size()));
    copy.run(extents, {kit.device.upload(bytes).get(), 0, {1, rows + 1, page}, 0},
             {output.get(), 0, {1, rows, rows * columns}, 0});
    require(kit.device.read(output.get(), 0, expected.size()) == expected,
            "axis " + std::to_string(long_axis) + " is not walked to its end");
  }
}

// A float, and a 24-bit product, hold positions only up to 2^24. These get there by an offset, by a
// stride, and by the count of points.
void reaches_far_positions(Kit& kit) {
  constexpr std::int64_t far = (1 << 24) + 3;
  const Transfer copy(kit.device);
  const std::uint64_t size = copy.element_size();
  const Bytes bytes = noise((far + 1) * size, 12);
  if (bytes.size() > kit.device.info().largest_buffer_bytes / 2) return;
  const auto input = kit.device.upload(bytes);
  for (const auto& [offset, stride] :
       {std::pair<std::int64_t, std::int64_t>{0, far}, {far, -far}}) {
    const auto output = kit.device.alloc(2 * size);
    copy.run({2}, {input.get(), offset, {stride}, 0}, {output.get(), 0, {1}, 0});
    const Bytes found = kit.device.read(output.get(), offset == 0 ? size : 0, size);
    require(std::equal(found.rbegin(), found.rend(), bytes.rbegin()),
            "a position past 2^24 is not reached");
  }
  if (std::cmp_greater(far, kit.settings.max_points)) return;
  const auto output = kit.device.alloc(bytes.size());
  copy.run(input.get(), output.get(), bytes.size());
  require(kit.device.read(output.get(), 0, bytes.size()) == bytes,
          "a copy of over 2^24 points differs");
}

// Also in a second context, and after the workspace is gone.
template <class Real>
void sums_alike_every_time(Kit& kit) {
  constexpr ElementType type = element_type_of<Real>;
  std::vector<Real> terms(std::min<std::uint64_t>(300'007, kit.settings.max_points));
  for (std::uint64_t k = 0; Real & term : terms)
    term = sample(Sample::ordinary, type, k++).template as<Real>();
  Device second(kit.device.table(), kit.settings);
  std::vector<Bytes> sums;
  for (Device* device : {&kit.device, &second}) {
    const Transfer sum(*device, type, AP_OP_FOLD_SUM);
    const auto input = device->upload(std::as_bytes(std::span(terms)));
    for (int turn = 0; turn < 3; ++turn) {
      const auto output = device->alloc(sizeof(Real));
      sum.run(input.get(), output.get(), terms.size() * sizeof(Real));
      if (turn == 1) device->trim();
      sums.push_back(device->read(output.get(), 0, sizeof(Real)));
    }
  }
  require(std::count(sums.begin(), sums.end(), sums[0]) == std::ssize(sums), "the sums differ");
}

}  // namespace

void check_rules(Kit& kit) {
  const auto check = [&](const std::string& name, void (*rule)(Kit&)) {
    kit.check(name, [&] { rule(kit); });
  };
  check("rule/describe", describes_itself);
  check("rule/options", refuses_unknown_options);
  check("rule/unknown-operations", declines_the_unknown);
  check("rule/write-and-read", moves_bytes);
  check("rule/failed-allocation", survives_a_failed_allocation);
  check("rule/queue-order", keeps_its_queue_in_order);
  check("rule/free-while-queued", finishes_what_was_given_up);
  check("rule/long-axes", walks_long_axes);
  check("rule/far-positions", reaches_far_positions);
  if (kit.has(f32) || kit.has(f64)) {
    check("rule/repeatable-sums",
          kit.has(f32) ? sums_alike_every_time<float> : sums_alike_every_time<double>);
  }
}

}  // namespace arrayport::conformance
