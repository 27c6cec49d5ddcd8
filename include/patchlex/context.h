#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace patchlex {

struct Progress {
  std::string_view stage;
  std::int64_t done = 0;
  std::int64_t total = 0;
};

// The threads that a job runs on, and the listener that hears of its progress. No result depends
// on the number of threads.
class Context {
 public:
  // Always called on the thread that started the job, and often. Throw from it to cancel the job:
  // the workers stop, and the exception reaches the caller.
  using Listener = std::function<void(const Progress&)>;

  // With 0 threads, uses every core that affinity, OMP_NUM_THREADS and the container allow.
  explicit Context(int threads = 0, Listener listener = {});

  int threads() const { return threads_; }

  void Report(const Progress& progress) const;

  // The same threads, with `prefix` before the name of every stage.
  Context WithPrefix(std::string_view prefix) const;

  // The same threads, for the inner loops of a stage: each reports `progress`, not its own.
  Context Within(const Progress& progress) const;

  // Calls work(item, worker) for every item below `count`. No two concurrent calls share a worker,
  // which is below threads(). `work` must not start another loop.
  void ForEach(std::string_view stage, int count,
               const std::function<void(int item, int worker)>& work) const;

  // The same over the ranges [first, first + size) that tile `count` items in steps of `step`.
  void ForEachRange(std::string_view stage, int count, int step,
                    const std::function<void(int first, int size)>& work) const;

  // Streams items in bounded memory. work(item, slot, worker) leaves its result in a slot, below
  // slots(); deliver(item, slot) then takes it, in order, on the calling thread.
  void ForEachInOrder(std::string_view stage, int count,
                      const std::function<void(int item, int slot, int worker)>& work,
                      const std::function<void(int item, int slot)>& deliver) const;
  int slots() const { return 32 * threads_; }

 private:
  struct Arena;

  int threads_;
  std::shared_ptr<Arena> arena_;
  Listener listener_;
};

}  // namespace patchlex
