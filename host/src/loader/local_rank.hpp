#pragma once

#include <cstdlib>
#include <optional>

namespace arrayport::loader {

// This process's number among the ranks on its machine, if a launcher of ranks started it.
inline std::optional<unsigned long> local_rank() {
  const auto number = [](const char* name) -> std::optional<unsigned long> {
    const char* text = std::getenv(name);
    return text != nullptr ? std::optional(std::strtoul(text, nullptr, 10)) : std::nullopt;
  };
  // Open MPI, MVAPICH, and the launcher of MPICH and Intel MPI. They may run inside a Slurm job.
  for (const char* name :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID"}) {
    if (const auto rank = number(name)) return rank;
  }
  // Slurm also numbers a job's only task, which is to keep all of a group.
  return number("SLURM_STEP_NUM_TASKS") > 1 ? number("SLURM_LOCALID") : std::nullopt;
}

}  // namespace arrayport::loader
