#include "patchlex/context.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <thread>

#include "core/fail.h"
#include "core/numeric.h"

namespace patchlex {
namespace {

constexpr int kMaxThreads = 1024;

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

int DefaultThreads() {
  static const int quota = QuotaCores();
  const char* omp = std::getenv("OMP_NUM_THREADS");
  int threads = tbb::info::default_concurrency();
  for (const int limit : {quota, omp != nullptr ? std::atoi(omp) : 0}) {
    if (limit > 0) threads = std::min(threads, limit);
  }
  return threads;
}

// A forked child inherits oneTBB's record of its workers, and the locks that they hold, but not
// the workers. So they are joined before each fork; both processes start new ones on demand.
void JoinWorkers() {
  tbb::task_scheduler_handle scheduler{tbb::attach{}};
  tbb::finalize(scheduler, std::nothrow);
}

}  // namespace

struct Context::Arena : tbb::task_arena {
  // oneTBB warns on standard error when it is asked for more threads than there are cores.
  explicit Arena(int threads) : task_arena(std::min(threads, tbb::info::default_concurrency())) {
    static std::once_flag once;
    std::call_once(once, [] { pthread_atfork(JoinWorkers, nullptr, nullptr); });
  }
};

Context::Context(int threads, Listener listener)
    : threads_(threads == 0 ? DefaultThreads() : threads), listener_(std::move(listener)) {
  if (threads < 0 || threads > kMaxThreads) {
    Fail<OptionError>("threads must be from 0 (all cores) to {}, got {}", kMaxThreads, threads);
  }
  if (threads_ > 1) arena_ = std::make_shared<Arena>(threads_);
}

void Context::Report(const Progress& progress) const {
  if (listener_) listener_(progress);
}

Context Context::WithPrefix(std::string_view prefix) const {
  Context prefixed = *this;
  prefixed.listener_ = [outer = *this, prefix = std::string(prefix)](const Progress& inner) {
    outer.Report({prefix + std::string(inner.stage), inner.done, inner.total});
  };
  return prefixed;
}

Context Context::Within(const Progress& progress) const {
  Context inner = *this;
  inner.listener_ = [outer = *this, progress](const Progress&) { outer.Report(progress); };
  return inner;
}

void Context::ForEach(std::string_view stage, int count,
                      const std::function<void(int, int)>& work) const {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> next = 0;
  std::atomic<int> done = 0;
  const auto run_worker = [&](int worker) {
    try {
      for (int item = next++; item < count; item = next++) {
        if (std::this_thread::get_id() == caller) Report({stage, done, count});
        work(item, worker);
        ++done;
      }
    } catch (...) {
      next = count;  // Stops the other workers.
      throw;
    }
  };
  const int workers = std::min(threads_, count);
  if (workers > 1) {
#ifdef __SANITIZE_THREAD__  // ThreadSanitizer cannot see how an uninstrumented oneTBB synchronises.
    std::vector<std::jthread> others;
    for (int worker = 1; worker < workers; ++worker) others.emplace_back(run_worker, worker);
    run_worker(0);
#else
    arena_->execute([&] { tbb::parallel_for(0, workers, run_worker, tbb::simple_partitioner()); });
#endif
  } else {
    run_worker(0);
  }
  Report({stage, count, count});
}

void Context::ForEachRange(std::string_view stage, int count, int step,
                           const std::function<void(int, int)>& work) const {
  ForEach(stage, DivideUp(count, step), [&](int range, int /*worker*/) {
    work(range * step, std::min(step, count - range * step));
  });
}

void Context::ForEachInOrder(std::string_view stage, int count,
                             const std::function<void(int, int, int)>& work,
                             const std::function<void(int, int)>& deliver) const {
  for (int first = 0; first < count; first += slots()) {
    const int size = std::min(slots(), count - first);
    Context batch = *this;
    batch.listener_ = [&](const Progress& inner) { Report({stage, first + inner.done, count}); };
    batch.ForEach(stage, size, [&](int slot, int worker) { work(first + slot, slot, worker); });
    for (int slot = 0; slot < size; ++slot) deliver(first + slot, slot);
  }
}

}  // namespace patchlex
