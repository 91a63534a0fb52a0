#pragma once

#include <cstdint>
#include <string>

namespace arrayport {

struct Statistics {
  std::uint64_t launches = 0;
  std::uint64_t plans = 0;     // operations prepared, each of which is then cached
  std::uint64_t compiles = 0;  // kernels built from source; the CPU provider builds none
  std::uint64_t uploads = 0;
  std::uint64_t downloads = 0;
  std::uint64_t bytes_uploaded = 0;
  std::uint64_t bytes_downloaded = 0;
  std::uint64_t fallbacks = 0;
  std::uint64_t spills = 0;
  std::uint64_t bytes_in_use = 0;     // arrays, borrowed or not, and workspaces; not the idle pool
  std::uint64_t peak_bytes = 0;       // the most that bytes_in_use has been
  std::uint64_t workspace_bytes = 0;  // the part of bytes_in_use that is scratch memory
  std::uint64_t kernels = 0;          // that the devices ran: one or more for each launch
  std::uint64_t waits = 0;            // the times that the host needed launched work to be done
};

// Work that the selected provider did not compute.
struct Fallback {
  std::string operation;
  std::string reason;
  std::uint64_t count = 1;
  std::uint64_t bytes = 0;  // moved off the device
  double seconds = 0;       // that an embedder's own work took, if it was timed
};

}  // namespace arrayport
