// Between the mock and a kernel that the host's compiler has built.
#pragma once

struct MockIndex {
  unsigned x;
  unsigned y;
  unsigned z;
};

struct MockThread {
  MockIndex grid_size;
  MockIndex block_size;
  MockIndex block;
  MockIndex thread;
  void* dynamic_shared;
  void (*barrier)();
};

struct MockParameter {
  unsigned size;
  bool is_pointer;
};

struct MockKernel {
  MockThread* current;
  unsigned max_threads;
  bool has_barrier;
  unsigned parameter_count;
  const MockParameter* parameters;
  void (*run)(void** parameters);
};
