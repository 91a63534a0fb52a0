#include "team.hpp"

#include <hwy/cache_control.h>
#include <omp.h>
#include <pthread.h>
#include <strings.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <memory>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

#include "buffer.hpp"

namespace arrayport::cpu {
namespace {

using namespace std::chrono_literals;

// An idle helper stays awake this long, since an interpreter's next launch is seldom far off.
constexpr auto helper_patience = 5000us;
// A helper that is this late has probably lost its processor. The caller then sleeps, so that the
// system can give the helper that one.
constexpr auto caller_patience = 100us;

thread_local int member = 0;
thread_local bool is_in_team = false;

// OpenMP's way for a user to say that idle threads should sleep at once.
bool waits_passively() {
  const char* policy = std::getenv("OMP_WAIT_POLICY");
  return policy != nullptr && strcasecmp(policy, "passive") == 0;
}

// It yields now and then, so any other thread that wants the processor gets it.
bool holds_within(std::chrono::microseconds patience, const auto& condition) {
  constexpr int looks_between_yields = 256;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  do {
    for (int look = 0; look < looks_between_yields; ++look) {
      if (condition()) return true;
      hwy::Pause();
    }
    std::this_thread::yield();
  } while (std::chrono::steady_clock::now() < deadline);
  return condition();
}

// Under OMP_PROC_BIND the host's thread is bound to one place, which a new thread would inherit.
void move_to_own_place() {
  const int places = omp_get_num_places();
  if (places == 0) return;
  std::vector<int> processors(omp_get_place_num_procs(member % places));
  omp_get_place_proc_ids(member % places, processors.data());
  cpu_set_t set{};
  for (const int processor : processors) CPU_SET(processor, &set);
  sched_setaffinity(0, sizeof set, &set);
}

class alignas(cache_line) Helper {
 public:
  // Signals stay with the host's threads, so it starts with all of them blocked.
  explicit Helper(int place) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const std::unique_ptr<sigset_t, void (*)(sigset_t*)> restore(
        &before, [](sigset_t* mask) { pthread_sigmask(SIG_SETMASK, mask, nullptr); });
    std::thread([this, place] { serve(place); }).detach();
  }

  void invite(const std::function<void()>& work) {
    work_ = &work;
    if (state_.exchange(invited) == asleep) state_.notify_one();
  }

  // Withdraws the invitation, or waits for the work to end.
  void dismiss() {
    if (change(invited, idle)) return;
    if (holds_within(caller_patience, [this] { return state_ != working; })) return;
    if (change(working, awaited)) state_.wait(awaited);
  }

 private:
  enum State : int { idle, asleep, invited, working, awaited };

  bool change(State from, State to) { return state_.compare_exchange_strong(from, to); }

  [[noreturn]] void serve(int place) {
    member = place;
    is_in_team = true;
    move_to_own_place();
    for (;;) {
      const bool is_wanted = holds_within(patience_, [this] { return state_ == invited; });
      if (!is_wanted && change(idle, asleep)) state_.wait(asleep);
      if (!change(invited, working)) continue;
      (*work_)();
      if (state_.exchange(idle) == awaited) state_.notify_all();
    }
  }

  const std::chrono::microseconds patience_ = waits_passively() ? 0us : helper_patience;
  std::atomic<State> state_ = idle;
  const std::function<void()>* work_ = nullptr;
};

// Each of the host's threads that launches at the same time gets helpers of its own. They last as
// long as the process.
class Pools {
 public:
  using Pool = std::vector<Helper*>;

  // With fewer helpers than were asked for, if the system refuses a thread.
  Pool take(std::size_t helpers) noexcept {
    Pool pool;
    try {
      if (const std::lock_guard lock(mutex_); !free_.empty()) {
        pool = std::move(free_.back());
        free_.pop_back();
      } else {
        free_.reserve(++count_);
      }
      grow(pool, helpers);
    } catch (...) {
      return pool;
    }
    return pool;
  }

  void give_back(Pool pool) noexcept {
    const std::lock_guard lock(mutex_);
    if (!pool.empty()) free_.push_back(std::move(pool));
  }

 private:
  static void grow(Pool& pool, std::size_t helpers) {
    pool.reserve(helpers);
    while (pool.size() < helpers) pool.push_back(new Helper(static_cast<int>(pool.size()) + 1));
  }

  std::mutex mutex_;
  std::vector<Pool> free_;
  std::size_t count_ = 0;
};

// Never destroyed, as its threads never end.
Pools& pools() {
  static auto* const all = new Pools;
  return *all;
}

}  // namespace

void run_team(int threads, const std::function<void()>& work) noexcept {
  if (threads == 1 || is_in_team) return work();
  const auto wanted = static_cast<std::size_t>(threads - 1);
  Pools::Pool pool = pools().take(wanted);
  const std::span helpers(pool.data(), std::min(wanted, pool.size()));
  for (Helper* helper : helpers) helper->invite(work);
  is_in_team = true;
  work();
  is_in_team = false;
  for (Helper* helper : helpers) helper->dismiss();
  pools().give_back(std::move(pool));
}

int team_member() noexcept { return member; }

}  // namespace arrayport::cpu
