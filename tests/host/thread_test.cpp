#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <functional>
#include <thread>

#include "arrayport/trace.hpp"
#include "fragile/fixture.hpp"

namespace arrayport {
namespace {

using enum ElementType;
using Threads = OnFragileDevice;

void on_eight_threads(const std::function<void(int)>& body) {
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int k = 0; k < 8; ++k) threads.emplace_back(body, k);
}

TEST_F(Threads, ShareArraysThatArePendingGuessedOrSpilled) {
  const Runtime runtime = start(mebibyte / 2);
  const Array stored = ones(runtime, f64, {4096, 1}) + 3;
  evaluate(stored);
  for (int round = 0; round < 10; ++round) {
    const Array pending = stored * round;
    const Array speculative = sqrt(-stored);
    const Array narrowed = cast(stored, complex_f64) * 1;
    on_eight_threads([&](int k) {
      Array own = pending;
      put(own, constant(runtime, 1.0 * k), Slice{1});
      EXPECT_EQ(speculative.part_type(), f64);
      EXPECT_EQ(number_in(imag(speculative)), 2);
      EXPECT_EQ(narrowed.type(), f64);
      EXPECT_EQ(number_in(sum(own)), 4095 * 4 * round + k);
      EXPECT_EQ(number_in(cumsum(pending, 0)), 4 * round);
      EXPECT_EQ(describe(speculative).element_type, complex_f64);
      k % 2 == 0 ? runtime.wait() : runtime.reset();
      EXPECT_LE(runtime.statistics().peak_bytes, mebibyte / 2);
    });
  }
}

TEST_F(Threads, RecordLongChainsSideBySide) {
  const Runtime runtime = start();
  on_eight_threads([&](int k) {
    Array x = zeros(runtime, f64, {16, 1});
    for (int step = 0; step < 600; ++step) x = x + k;
    EXPECT_EQ(number_in(x), 600 * k);
  });
}

TEST_F(Threads, StartAndEndRuntimesOfTheirOwn) {
  Config config;
  config.providers = {{"cpu", {}}};
  config.options["cpu"] = R"({"threads": 1})";
  on_eight_threads([&](int k) {
    for (int round = 0; round < 5; ++round) {
      EXPECT_EQ(number_in(sum(sort(constant(Runtime(config), 1.0 * k, {100, 1}), 0))), 100 * k);
    }
  });
}

TEST_F(Threads, AForkedChildGetsAnErrorEvenIfAnotherThreadWasAtWork) {
  const Runtime runtime = start();
  std::optional<Array> x = sample(runtime, {4, 1});
  std::atomic<int> stage = 0;
  const std::jthread worker([&] {
    const Trace holds_the_runtime(runtime, {});
    stage = 1;
    while (stage == 1) std::this_thread::yield();
  });
  while (stage == 0) std::this_thread::yield();

  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    const Array copy = *x;
    x.reset();
    EXPECT_EQ(copy.part_type(), f64);
    EXPECT_TRUE(says(error_from(ErrorCode::failed, [&] { -copy; }), "after fork"));
    error_from(ErrorCode::failed, [&] { start().device(); });
    _exit(HasFailure() ? 1 : 0);
  }
  stage = 2;
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_EQ(number_in(*x - *x + 1), 1);
}

}  // namespace
}  // namespace arrayport
