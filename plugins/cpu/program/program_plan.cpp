// `map` and `reduce`: shares a launch's tasks among threads.
#include <omp.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

#include "parallel.hpp"
#include "plan.hpp"
#include "program/worker.hpp"

namespace arrayport::cpu {
namespace {

// The work that pays for one more thread, in a bytecode's units: several microseconds.
constexpr std::int64_t cost_per_thread = 96 * 1024;
constexpr std::int64_t stack_alignment = 4096;

int useful_threads(const Launch& launch, int available) {
  if (launch.schedule.tasks() == 1) return 1;
  const std::int64_t points_per_thread = cost_per_thread / (launch.bytecode.cost + 1) + 1;
  const std::int64_t worth = launch.schedule.points / points_per_thread;
  return static_cast<int>(
      std::clamp<std::int64_t>(std::min(worth, launch.schedule.tasks()), 1, available));
}

void finish(Worker& worker, const Schedule& schedule, const Context& context) {
  if (worker.streams()) context.options.kernels->finish_streaming();
  if (schedule.chunks_per_group == 1) return;
  for (std::int64_t group = 0; group < schedule.groups; ++group) worker.finish_group(group);
}

void run_alone(Launch& launch, Context& context) {
  const auto stack = context.stacks.acquire(Worker::bytes_for(launch) + 1);
  Worker worker(launch, stack.buffer->data(), &context.client);
  for (std::int64_t task = 0; task < launch.schedule.tasks(); ++task) worker.run_task(task);
  finish(worker, launch.schedule, context);
}

// Only the host's thread may ask about interruption, so it keeps asking while others still loop.
void watch(Worker& worker, const std::atomic<int>& finished) {
  using std::chrono::steady_clock;
  constexpr std::chrono::milliseconds patience(2);
  const auto start = steady_clock::now();
  while (finished < omp_get_num_threads() && !worker.poll()) {
    if (steady_clock::now() - start > patience) std::this_thread::sleep_for(patience / 10.0);
  }
}

void run_together(Launch& launch, Context& context, int threads) {
  const std::int64_t bytes = round_up(Worker::bytes_for(launch) + 1, stack_alignment);
  const auto stacks = context.stacks.acquire(bytes * threads);
  Dealer dealer(threads, launch.schedule.tasks());
  std::atomic<int> finished = 0;
#pragma omp parallel num_threads(threads)
  {
    const int thread = omp_get_thread_num();
    Worker worker(launch, stacks.buffer->data() + thread * bytes,
                  thread == 0 ? &context.client : nullptr);
    dealer.take_tasks([&](std::int64_t task) { worker.run_task(task); });
    if (worker.streams()) context.options.kernels->finish_streaming();
    const bool is_last = ++finished == omp_get_num_threads();
    if (is_last) finish(worker, launch.schedule, context);
    if (thread == 0 && launch.bytecode.loops) watch(worker, finished);
  }
}

class ProgramPlan final : public Plan {
 public:
  ProgramPlan(const ap_program& program, const KernelSet& kernels)
      : bytecode_(compile(program, kernels, Lengths::by_squares)) {
    if (!bytecode_.length_bounds.empty()) by_roots_ = compile(program, kernels, Lengths::by_roots);
  }

  const Bytecode& bytecode() const { return bytecode_; }

  void run(Context& context, const ap_arguments& arguments) const override {
    check(arguments);
    const bool needs_roots = !suit_squares(bytecode_.length_bounds, arguments.scalars);
    const Bytecode& bytecode = needs_roots ? by_roots_ : bytecode_;
    const Schedule schedule = make_schedule(bytecode, arguments);
    Launch launch{bytecode, arguments, schedule};
    std::optional<sdk::Workspace<Buffer>::Lease> workspace;
    if (schedule.chunks_per_group > 1) {
      workspace = context.workspace.acquire(
          partial_total_bytes(bytecode, schedule.tasks() * schedule.totals_per_group()));
      launch.partial_totals = workspace->buffer->data();
    }
    const int threads = useful_threads(launch, context.options.threads);
    if (threads == 1) {
      run_alone(launch, context);
    } else {
      run_together(launch, context, threads);
    }
    if (launch.stopped) throw Error(ErrorCode::interrupted, "interrupted");
  }

 private:
  void check(const ap_arguments& arguments) const {
    sdk::check_arguments(bytecode_.signature, arguments, [&](std::size_t slot) {
      const Buffer& buffer = sdk::buffer_of<Buffer>(arguments.operands[slot]);
      const sdk::Role role = bytecode_.signature.operands[slot].role;
      if (buffer.is_borrowed() && role != sdk::Role::load && role != sdk::Role::gather) {
        throw Error(ErrorCode::invalid, ": it is written, but its buffer is imported");
      }
      return buffer.size();
    });
  }

  Bytecode bytecode_;
  Bytecode by_roots_;
};

}  // namespace

std::unique_ptr<Plan> prepare_program(const Context& context, const ap_operation& operation,
                                      ap_workspace_sizes& sizes) {
  auto plan = std::make_unique<ProgramPlan>(*sdk::program_of(operation), *context.options.kernels);
  const Bytecode& bytecode = plan->bytecode();
  if (bytecode.signature.reduces != (std::string_view(operation.name) == AP_REDUCE)) {
    throw Error(ErrorCode::invalid, operation.name, ": the program has ", bytecode.folds.size(),
                " folds");
  }
  sizes.device_bytes = partial_total_bytes(bytecode, max_partial_totals);
  return plan;
}

}  // namespace arrayport::cpu
