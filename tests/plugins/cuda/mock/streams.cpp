// Streams and events.
#include <chrono>
#include <memory>
#include <optional>

#include "state.hpp"

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
struct CUevent_st {
  using Time = std::optional<std::chrono::steady_clock::time_point>;

  CUcontext context;
  std::shared_ptr<Time> time;  // when its stream reached it; null if it does not keep time
  CUstream stream = nullptr;
  std::size_t position = 0;
};

namespace cuda_mock {
namespace {

int streams_running = 0;  // one runs another that it waits for

// Never destroyed: callers may come back from their own destructors.
std::set<CUstream>& streams() {
  static auto& all = *new std::set<CUstream>;
  return all;
}

// Work runs as late as the documentation allows.
CUresult run_until(CUstream stream, std::size_t position) {
  if (stream->done >= position) return stream->context->fault;
  ++counts().waits;
  if (streams_running++ == 0) expose_memory(true);
  for (; stream->done < position; ++stream->done, --counts().queued) {
    stream->queue.front()();
    stream->queue.pop_front();
  }
  if (--streams_running == 0) expose_memory(false);
  return stream->context->fault;
}

std::size_t end_of(CUstream stream) { return stream->done + stream->queue.size(); }

}  // namespace

CUresult enqueue(CUstream stream, std::function<void()> command) {
  if (!streams().contains(stream) || stream->context != current_context()) {
    return CUDA_ERROR_INVALID_HANDLE;
  }
  stream->queue.push_back(std::move(command));
  ++counts().queued;
  return CUDA_SUCCESS;
}

}  // namespace cuda_mock

using namespace cuda_mock;
using Milliseconds = std::chrono::duration<float, std::milli>;

CUresult cuStreamCreate(CUstream* stream, unsigned /*flags*/) {
  MOCK_CALL(context, {
    streams().insert(*stream = new CUstream_st{current_context(), {}});
    count_object(1);
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamSynchronize(CUstream stream) {
  MOCK_CALL(context, {
    return streams().contains(stream) ? run_until(stream, end_of(stream))
                                      : CUDA_ERROR_INVALID_HANDLE;
  });
}

CUresult cuCtxSynchronize() {
  MOCK_CALL(context, {
    for (CUstream stream : streams()) {
      if (stream->context == current_context()) run_until(stream, end_of(stream));
    }
    return current_context()->fault;
  });
}

CUresult cuStreamDestroy(CUstream stream) {
  MOCK_CALL(context, {
    if (!streams().contains(stream)) return CUDA_ERROR_INVALID_HANDLE;
    for (CUstream any : streams()) run_until(any, end_of(any));  // which may wait for this one
    streams().erase(stream);
    delete stream;
    count_object(-1);
    return CUDA_SUCCESS;
  });
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  MOCK_CALL(context, {
    const bool keeps_time = (flags & CU_EVENT_DISABLE_TIMING) == 0;
    *event = new CUevent_st{current_context(),
                            keeps_time ? std::make_shared<CUevent_st::Time>() : nullptr};
    count_object(1);
    return CUDA_SUCCESS;
  });
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  MOCK_CALL(context, {
    if (!streams().contains(stream) || stream->context != event->context) {
      return CUDA_ERROR_INVALID_HANDLE;
    }
    if (event->time)
      enqueue(stream, [time = event->time] { *time = std::chrono::steady_clock::now(); });
    *event = {event->context, event->time, stream, end_of(stream)};
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned /*flags*/) {
  MOCK_CALL(context, {
    return enqueue(stream, [recorded = *event] {
      if (recorded.stream != nullptr) run_until(recorded.stream, recorded.position);
    });
  });
}

CUresult cuEventSynchronize(CUevent event) {
  MOCK_CALL(context, {
    return event->stream != nullptr ? run_until(event->stream, event->position) : CUDA_SUCCESS;
  });
}

// Under the name that every driver has.
#undef cuEventElapsedTime
extern "C" CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  MOCK_CALL(context, {
    if (!start->time || !end->time) return CUDA_ERROR_INVALID_HANDLE;
    if (!*start->time || !*end->time) return CUDA_ERROR_NOT_READY;
    *milliseconds = Milliseconds(**end->time - **start->time).count();
    return CUDA_SUCCESS;
  });
}

CUresult cuEventDestroy(CUevent event) {
  MOCK_CALL(context, {
    delete event;
    count_object(-1);
    return CUDA_SUCCESS;
  });
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
