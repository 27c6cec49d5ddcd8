// What this process may use of its machine.

#pragma once

#include <cstdint>
#include <string>

namespace patchlex {

// Under affinity, OMP_NUM_THREADS and the control group's quota.
int AvailableCores();

// In bytes, under the control group's limit.
std::int64_t InstalledMemory();

// The allocator keeps what threads have freed, where the next stage could not reuse it.
void ReturnFreedMemory();

// As in "1.5 GiB".
std::string BytesText(double bytes);

}  // namespace patchlex
