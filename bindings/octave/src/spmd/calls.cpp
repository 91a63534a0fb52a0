#include "spmd/calls.hpp"

#include <cmath>
#include <functional>

#include "interpreter.hpp"
#include "session.hpp"
#include "spmd/collective.hpp"
#include "spmd/job.hpp"

namespace arrayport::binding {
namespace {

int whole_number(const octave_value& value, const char* what, int least, int most) {
  const bool is_number = value.numel() == 1 && value.isnumeric() && value.isreal();
  const double number = is_number ? value.double_value() : NAN;
  if (number >= least && number <= most && number == std::trunc(number))
    return static_cast<int>(number);
  const Error expected(ErrorCode::invalid, what, " must be a whole number from ", least, " to ",
                       most);
  if (is_number) throw Error(ErrorCode::invalid, expected.what(), ", not ", number);
  throw Error(ErrorCode::invalid, expected.what(), ", not a ", value.dims().str(), ' ',
              value.class_name());
}

void expect_count(const octave_value_list& arguments, int least, int most) {
  if (arguments.length() < least || arguments.length() > most) {
    throw Error(ErrorCode::invalid, "it cannot take ", arguments.length(), " arguments here");
  }
}

Rank rank_at(const octave_value_list& arguments, int position, const char* what) {
  if (position >= arguments.length() || arguments(position).isempty()) return std::nullopt;
  return whole_number(arguments(position), what, 1, rank_count()) - 1;
}

octave_value spmd_barrier(const octave_value_list& arguments) {
  const Collective collective("spmdBarrier", [&] {
    expect_count(arguments, 0, 0);
    return Offer{};
  });
  return {};
}

octave_value spmd_broadcast(const octave_value_list& arguments) {
  const Collective collective("spmdBroadcast", [&] {
    expect_count(arguments, 1, 2);
    const int source = whole_number(arguments(0), "the source", 1, rank_count()) - 1;
    if (source != own_rank()) return Offer{.root = source};
    expect_count(arguments, 2, 2);
    return Offer{.root = source, .value = arguments(1)};
  });
  return collective.broadcast();
}

octave_value spmd_plus(const octave_value_list& arguments) {
  const Collective collective("spmdPlus", [&] {
    expect_count(arguments, 1, 2);
    const Rank destination = rank_at(arguments, 1, "the destination");
    if (!arguments(0).isnumeric() && !arguments(0).islogical()) {
      throw Error(ErrorCode::invalid, "a ", arguments(0).class_name(), " cannot be summed");
    }
    return Offer{.root = destination, .value = arguments(0)};
  });
  collective.require_alike(std::equal_to());
  return collective.sum();
}

octave_value spmd_cat(const octave_value_list& arguments) {
  int dimension = 2;
  const Collective collective("spmdCat", [&] {
    expect_count(arguments, 1, 3);
    if (arguments.length() > 1) {
      dimension = whole_number(arguments(1), "the dimension", 1, Label::most_dimensions);
    }
    return Offer{rank_at(arguments, 2, "the destination"), dimension, arguments(0)};
  });
  collective.require_alike(
      [&](dim_vector a, const dim_vector& b) { return a.concat(b, dimension - 1); });
  const octave_value_list parts = collective.collect();
  if (parts.empty()) return Matrix();
  return call_by_name("cat", ovl(dimension).append(parts))(0);
}

octave_value spmd_send_receive(const octave_value_list& arguments) {
  expect_count(arguments, 3, 4);
  const Rank to = rank_at(arguments, 0, "the destination");
  const Rank from = rank_at(arguments, 1, "the source");
  const int tag =
      arguments.length() > 3 ? whole_number(arguments(3), "the tag", 0, highest_tag) : 0;
  return send_and_receive(to, from, arguments(2), tag);
}

octave_value spmd_call(const std::string& function, const octave_value_list& arguments) {
  if (function == "spmdIndex") return own_rank() + 1;
  if (function == "spmdSize") return rank_count();
  if (function == "spmdBarrier") return spmd_barrier(arguments);
  if (function == "spmdBroadcast") return spmd_broadcast(arguments);
  if (function == "spmdPlus") return spmd_plus(arguments);
  if (function == "spmdCat") return spmd_cat(arguments);
  if (function == "spmdSendReceive") return spmd_send_receive(arguments);
  throw Error(ErrorCode::invalid, "there is no such function");
}

}  // namespace

octave_value_list call_spmd(const octave_value_list& arguments) {
  if (arguments.empty()) error("__arrayport__: spmd needs the name of a function");
  const std::string function = arguments(0).string_value();
  return guarded([&] {
    try {
      const octave_value result = spmd_call(function, arguments.slice(1, arguments.length() - 1));
      return result.is_defined() ? ovl(result) : ovl();
    } catch (const Error& error) {
      // Ranks that called different functions still give one message.
      const bool is_named = std::string_view(error.what()).starts_with("rank 1 called");
      throw Error(error.code(), is_named ? "spmd" : function, ": ", error.what());
    }
  });
}

}  // namespace arrayport::binding
