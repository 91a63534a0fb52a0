// One call that ranks make together. They compare what they intend before any data moves, so they
// all fail alike, and none is left waiting. Ranks count from 0 here, and from 1 in messages.
#pragma once

#include <octave/octave-config.h>
#include <octave/ovl.h>

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "spmd/payload.hpp"

namespace arrayport::binding {

using Rank = std::optional<int>;

// What one rank brings to a call.
struct Offer {
  Rank root = {};  // the one rank that sends or receives, if not all do
  int dimension = 0;
  octave_value value = {};  // undefined if it sends none
};

// One rank's side of a call, as the others see it. It travels as it lies in memory.
struct Intent {
  std::array<char, 16> function{};
  Rank root;
  int dimension = 0;
  Label label;
  std::array<char, 256> failure{};
};

class Collective {
 public:
  // Waits for every rank. What `offer` throws on any of them is thrown on all.
  Collective(const std::string& function, const std::function<Offer()>& offer);

  // Throws unless the values have one class, and sizes that `agree`. [] goes with any class.
  void require_alike(const std::function<bool(dim_vector, const dim_vector&)>& agree) const;

  // The root's value, on every rank.
  octave_value broadcast() const;
  // These two are empty on a rank that does not get the result.
  octave_value_list collect() const;
  octave_value sum() const;

 private:
  const Intent& own() const;
  bool gets_result() const;
  octave_value spread_from(int root) const;
  octave_value floating_sum() const;

  octave_value value_;
  Payload payload_;
  std::vector<Intent> all_;
};

// Sends `value` to one rank while it receives from another. Only those ranks take part.
octave_value send_and_receive(Rank to, Rank from, const octave_value& value, int tag);

}  // namespace arrayport::binding
