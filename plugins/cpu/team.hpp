// The provider's threads.
//
// A launch *invites* helper threads and starts on its tasks at once. When it runs out of tasks it
// withdraws the invitations that were not taken up. So a helper that has no processor, because
// another program or OpenBLAS's pool is using it, delays nothing. OpenMP would wait for it.
#pragma once

#include <functional>

namespace arrayport::cpu {

// Runs `work` on this thread, and on as many of `threads - 1` helpers as arrive before that
// returns. Returns when all have finished. `work` must not throw. Inside another team, it runs on
// this thread alone.
void run_team(int threads, const std::function<void()>& work) noexcept;

// This thread's place in its team, below the team's `threads`. The host's thread is 0.
int team_member() noexcept;

}  // namespace arrayport::cpu
