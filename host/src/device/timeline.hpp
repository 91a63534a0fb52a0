#pragma once

#include <string>

#include "device/profiler.hpp"

namespace arrayport::device {

// A profile's events in the Trace Event Format, with a thread for each device and one for the host.
std::string timeline_of(const Profiler& profiler);

}  // namespace arrayport::device
