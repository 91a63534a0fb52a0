#include "program/threads.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <chrono>
#include <thread>

#include "parallel.hpp"

namespace arrayport::cpu {
namespace {

// The work that pays for one more thread, in a bytecode's units: several microseconds.
constexpr std::int64_t cost_per_thread = 96 * 1024;
constexpr std::int64_t stack_alignment = 4096;

int useful_threads(std::span<const Launch> passes, int available) {
  const std::int64_t tasks = passes.front().schedule.tasks();
  if (tasks == 1) return 1;
  std::int64_t worth = 0;
  for (const Launch& pass : passes) {
    worth += pass.schedule.points / (cost_per_thread / (pass.bytecode.cost + 1) + 1);
  }
  return static_cast<int>(std::clamp<std::int64_t>(std::min(worth, tasks), 1, available));
}

// One thread's workers, one for each pass.
class Crew {
 public:
  static std::int64_t bytes_for(std::span<const Launch> passes) {
    std::int64_t bytes = 0;
    for (const Launch& pass : passes) bytes += share_of(pass);
    return bytes;
  }

  Crew(std::span<const Launch> passes, std::byte* memory, const sdk::Client* client,
       std::atomic<bool>& stopped)
      : schedule_(passes.front().schedule) {
    workers_.reserve(passes.size());
    for (const Launch& pass : passes) {
      workers_.emplace_back(pass, memory, client, stopped);
      memory += share_of(pass);
    }
  }

  void run_task(std::int64_t task) {
    for (Worker& worker : workers_) worker.run_task(task);
  }

  void flush(const KernelSet& kernels) const {
    if (workers_.back().streams()) kernels.finish_streaming();
  }

  // Once all tasks have run.
  void merge_chunks() {
    if (schedule_.chunks_per_group == 1) return;
    for (std::int64_t group = 0; group < schedule_.groups; ++group)
      workers_.front().finish_group(group);
  }

  // Only the host's thread may ask about interruption, so it keeps asking while others still loop.
  void watch(const std::atomic<int>& busy_helpers) {
    using std::chrono::steady_clock;
    constexpr std::chrono::milliseconds patience(2);
    const auto start = steady_clock::now();
    while (busy_helpers > 0 && !workers_.front().poll()) {
      if (steady_clock::now() - start > patience) std::this_thread::sleep_for(patience / 10.0);
    }
  }

 private:
  static std::int64_t share_of(const Launch& pass) {
    return round_up(Worker::bytes_for(pass) + 1, stack_alignment);
  }

  const Schedule& schedule_;
  boost::container::small_vector<Worker, 1> workers_;
};

}  // namespace

bool run_passes(std::span<const Launch> passes, Context& context) {
  const int threads = useful_threads(passes, context.options.threads);
  const std::int64_t tasks = passes.front().schedule.tasks();
  const std::int64_t bytes = Crew::bytes_for(passes);
  const auto stacks = context.stacks.acquire(bytes * threads);
  std::atomic<bool> stopped = false;
  Crew own(passes, stacks.buffer->data(), &context.client, stopped);
  if (threads == 1) {
    for (std::int64_t task = 0; task < tasks; ++task) own.run_task(task);
    own.flush(*context.options.kernels);
  } else {
    const bool loops =
        std::ranges::any_of(passes, [](const Launch& pass) { return pass.bytecode.loops; });
    Dealer dealer(threads, tasks);
    const auto work = [&](Crew& crew) {
      dealer.take_tasks([&](std::int64_t task) { crew.run_task(task); });
      crew.flush(*context.options.kernels);
    };
    std::atomic<int> busy_helpers = 0;
    run_team(threads, [&] {
      if (team_member() == 0) {
        work(own);
        if (loops) own.watch(busy_helpers);
        return;
      }
      ++busy_helpers;
      Crew crew(passes, stacks.buffer->data() + team_member() * bytes, nullptr, stopped);
      work(crew);
      --busy_helpers;
    });
  }
  own.merge_chunks();
  return stopped;
}

}  // namespace arrayport::cpu
