#include "patchlex/context.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>

#include "core/fail.h"
#include "core/machine.h"
#include "core/numeric.h"
#include "core/reservation.h"

namespace patchlex {
namespace {

constexpr int kMaxThreads = 1024;

constexpr double kLeastMemoryPerThread = 32 << 20;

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

Context::Context(Resources resources, const Listener& listener)
    : resources_(std::move(resources)), listener_(listener), remark_listener_(listener) {
  if (threads() < 0 || threads() > kMaxThreads) {
    Fail<OptionError>("threads must be from 0 (all cores) to {}, got {}", kMaxThreads, threads());
  }
  if (memory() < 0) Fail<OptionError>("memory must not be negative, got {}", memory());
  if (threads() == 0) resources_.threads = AvailableCores();
  if (memory() == 0) resources_.memory = InstalledMemory() / 2;
  *this = WithThreads(static_cast<double>(memory()) / kLeastMemoryPerThread);
  if (threads() > 1) arena_ = std::make_shared<Arena>(threads());
}

void Context::Report(const Progress& progress) const {
  if (listener_) listener_(progress);
}

void Context::Remark(std::string_view sentence) const {
  if (remark_listener_) remark_listener_({.stage = sentence, .is_remark = true});
}

Context Context::WithThreads(double most) const {
  Context fewer = *this;
  fewer.resources_.threads = static_cast<int>(std::clamp<double>(most, 1, threads()));
  return fewer;
}

Context Context::WithListener(const Listener& listener) const {
  Context heard = *this;
  heard.listener_ = [outer = *this, listener](const Progress& progress) {
    listener(progress);
    outer.Report(progress);
  };
  return heard;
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

Context Context::AsPartOf(std::int64_t first, std::int64_t total) const {
  Context part = *this;
  part.listener_ = [=, outer = *this](const Progress& inner) {
    outer.Report({inner.stage, first + inner.done, total});
  };
  return part;
}

void Context::ForEach(std::string_view stage, int count,
                      const std::function<void(int, int)>& work) const {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> next = 0;
  std::atomic<int> done = 0;
  const auto run_worker = [&](int worker) {
    const MemoryLimit limit(memory());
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
  const int workers = std::min(threads(), count);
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

void Context::ForEachInOrder(std::string_view stage, int count, int slots,
                             const std::function<void(int, int, int)>& work,
                             const std::function<void(int, int)>& deliver) const {
  for (int first = 0; first < count; first += slots) {
    const int size = std::min(slots, count - first);
    AsPartOf(first, count).ForEach(stage, size, [&](int slot, int worker) {
      work(first + slot, slot, worker);
    });
    for (int slot = 0; slot < size; ++slot) deliver(first + slot, slot);
  }
}

}  // namespace patchlex
