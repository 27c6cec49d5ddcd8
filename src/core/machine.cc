#include "core/machine.h"

#include <oneapi/tbb/info.h>
#include <unistd.h>

#include <charconv>
#include <cmath>
#include <cstdlib>
#include <fstream>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "core/fail.h"
#include "core/text.h"
#include "patchlex/context.h"

namespace patchlex {
namespace {

// The container's CPU quota, under cgroups version 2 or 1, in cores; 0 if it has none.
int QuotaCores() {
  double quota = 0;
  double period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) {
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? static_cast<int>(std::ceil(quota / period)) : 0;
}

// A container's limit is on the root group that it sees; a batch job's, on a group in between.
std::int64_t LeastMemoryLimit() {
  std::int64_t least = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const auto fields = SplitText(line, ':');  // A number, the controllers and the group.
    if (fields.size() != 3 || !(fields[1].empty() || fields[1] == "memory")) continue;
    std::filesystem::path folder = "/sys/fs/cgroup";
    for (const std::string_view name : SplitText(fields[2], '/')) {
      folder /= name.empty() ? fields[1] : name;
      std::ifstream file(folder / (fields[1].empty() ? "memory.max" : "memory.limit_in_bytes"));
      if (std::int64_t limit = 0; file >> limit) least = std::min(least, limit);
    }
  }
  return least;
}

}  // namespace

int AvailableCores() {
  static const int quota = QuotaCores();
  const char* omp = std::getenv("OMP_NUM_THREADS");
  int threads = tbb::info::default_concurrency();
  for (const int limit : {quota, omp != nullptr ? std::atoi(omp) : 0}) {
    if (limit > 0) threads = std::min(threads, limit);
  }
  return threads;
}

std::int64_t InstalledMemory() {
  static const std::int64_t bytes = LeastMemoryLimit();
  return bytes;
}

void ReturnFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

std::string BytesText(double bytes) {
  return bytes < 0x1p30 ? fmt::format("{:.0f} MiB", std::ceil(bytes / 0x1p20))
                        : fmt::format("{:.1f} GiB", std::ceil(10 * bytes / 0x1p30) / 10);
}

std::int64_t ParseMemory(std::string_view text) {
  const std::string lower = Lowercase(Trim(text));
  double bytes = 0;
  const std::string_view unit =
      Trim(std::from_chars(lower.data(), lower.data() + lower.size(), bytes).ptr);
  for (const std::string letter : {"k", "m", "g", "t"}) {
    bytes *= 1024;
    if ((unit == letter || unit == letter + "b" || unit == letter + "ib") && bytes >= 1 &&
        bytes < 0x1p62)
      return static_cast<std::int64_t>(bytes);
  }
  Fail<OptionError>("memory must be a size such as 512M or 2G, got '{}'", text);
}

}  // namespace patchlex
