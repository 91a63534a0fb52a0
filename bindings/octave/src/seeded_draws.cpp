#include "seeded_draws.hpp"

#include <octave/oct-rand.h>

#include <algorithm>
#include <array>
#include <bit>

#include "session.hpp"

namespace arrayport::binding {
namespace {

// Octave mixes up its states unless the one that is set is that of the current distribution.
void set_generator_state(const std::string& distribution, const uint32NDArray& state) {
  const std::string current = octave::rand::distribution();
  octave::rand::distribution(distribution);
  octave::rand::state(state, distribution);
  octave::rand::distribution(current);
}

// Octave does not tell which generators are in use, but a draw moves only their seed.
std::optional<double> seed_of_old_generators() {
  const double before = octave::rand::seed();
  octave::rand::scalar();
  const bool has_moved =
      std::bit_cast<std::uint64_t>(octave::rand::seed()) != std::bit_cast<std::uint64_t>(before);
  return has_moved ? std::optional(before) : std::nullopt;
}

}  // namespace

DeviceSeededDraws::DeviceSeededDraws() {
  const RandomState stream = runtime().random_state();
  runtime().set_random_state({stream.seed, stream.counter + 1});
  for (const char* distribution : {"uniform", "normal", "exponential", "gamma", "poisson"}) {
    states_.emplace(distribution, octave::rand::state(distribution));
  }
  old_seed_ = seed_of_old_generators();
  for (std::uint64_t number = 0; const auto& entry : states_) {
    const std::array<std::uint64_t, 5> parts{stream.seed, stream.seed >> 32U, stream.counter,
                                             stream.counter >> 32U, number++};
    uint32NDArray key(dim_vector(parts.size(), 1));
    std::transform(parts.begin(), parts.end(), key.fortran_vec(),
                   [](std::uint64_t part) { return static_cast<std::uint32_t>(part); });
    set_generator_state(entry.first, key);
  }
}

DeviceSeededDraws::~DeviceSeededDraws() {
  for (const auto& [distribution, state] : states_) set_generator_state(distribution, state);
  if (old_seed_) octave::rand::seed(*old_seed_);
}

}  // namespace arrayport::binding
