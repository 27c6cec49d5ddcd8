#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace patchlex {

struct Progress {
  std::string_view stage;
  std::int64_t done = 0;
  std::int64_t total = 0;
  bool is_remark =
      false;  // Then `stage` is a sentence for the user, such as the disk that is needed.
};

class Workers;

struct Resources {
  // 0 means every core that affinity, OMP_NUM_THREADS and the container allow.
  int threads = 0;

  // The most bytes to hold. 0 means half of what the machine or the container has.
  std::int64_t memory = 0;

  // A folder in which training keeps codebooks and vectors for later runs.
  std::filesystem::path cache = {};

  // Other machines, from WorkersOf() in cluster.h.
  std::shared_ptr<const Workers> workers = {};
};

// From a size such as "512M" or "1.5 GB", in powers of 1,024. Throws an OptionError.
std::int64_t ParseMemory(std::string_view text);

// What a job runs on, and the listener that hears of its progress. No result depends on the
// threads, the cache or the workers.
class Context {
 public:
  // Always called on the thread that started the job, and often. Throw from it to cancel the job:
  // the workers stop, and the exception reaches the caller.
  using Listener = std::function<void(const Progress&)>;

  explicit Context(Resources resources, const Listener& listener = {});
  explicit Context(int threads = 0, const Listener& listener = {})
      : Context(Resources{.threads = threads}, listener) {}

  int threads() const { return resources_.threads; }
  std::int64_t memory() const { return resources_.memory; }
  const std::filesystem::path& cache() const { return resources_.cache; }
  const Workers* workers() const { return resources_.workers.get(); }

  void Report(const Progress& progress) const;
  void Remark(std::string_view sentence) const;

  // With no more threads than `most`, and at least one.
  Context WithThreads(double most) const;

  // With a second listener.
  Context WithListener(const Listener& listener) const;

  // The same threads, with `prefix` before the name of every stage.
  Context WithPrefix(std::string_view prefix) const;

  // The same threads, for the inner loops of a stage: each reports `progress`, not its own.
  Context Within(const Progress& progress) const;

  // The same threads, for the items from `first` on among `total`.
  Context AsPartOf(std::int64_t first, std::int64_t total) const;

  // Calls work(item, worker) for every item below `count`. No two concurrent calls share a worker,
  // which is below threads(). `work` must not start another loop.
  void ForEach(std::string_view stage, int count,
               const std::function<void(int item, int worker)>& work) const;

  // The same over the ranges [first, first + size) that tile `count` items in steps of `step`.
  void ForEachRange(std::string_view stage, int count, int step,
                    const std::function<void(int first, int size)>& work) const;

  // Streams items in bounded memory. work(item, slot, worker) leaves its result in a slot, below
  // `slots`; deliver(item, slot) then takes it, in order, on the calling thread.
  void ForEachInOrder(std::string_view stage, int count, int slots,
                      const std::function<void(int item, int slot, int worker)>& work,
                      const std::function<void(int item, int slot)>& deliver) const;

 private:
  struct Arena;

  Resources resources_;
  std::shared_ptr<Arena> arena_;
  Listener listener_;
  Listener remark_listener_;
};

}  // namespace patchlex
