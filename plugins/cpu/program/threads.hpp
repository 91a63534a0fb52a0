#pragma once

#include <span>

#include "program/worker.hpp"

namespace arrayport::cpu {

// Shares the tasks of a run among threads. A thread takes each of its tasks through all the passes,
// while its data are in the cache. Returns whether the user stopped it.
bool run_passes(std::span<const Launch> passes, Context& context);

}  // namespace arrayport::cpu
