// Running on many machines. patchlex cuts its stages into tasks, and a scheduler of your choice
// places them, moves their results, and runs them again if a machine is lost. The Python package
// connects this to Dask.

#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "patchlex/model.h"

namespace patchlex {

// A task's result. A scheduler moves it as its bytes.
class Parcel {
 public:
  explicit Parcel(std::string bytes) : bytes_(std::move(bytes)) {}

  const std::string& bytes() const { return bytes_; }

  // The model that the bytes hold, opened once for all the tasks on a machine.
  const Model& model() const;

 private:
  std::string bytes_;
  mutable std::once_flag once_;
  mutable std::optional<Model> model_;
};

// A scheduler. Every call comes from the thread that started the job.
class Cluster {
 public:
  // The scheduler may forget a result once the last copy of its future is gone.
  using Future = std::shared_ptr<void>;

  virtual ~Cluster() = default;

  // Has a machine call RunTask(task, the inputs' results). Tasks of one name take about as long.
  virtual Future Submit(std::string_view name, std::string_view task,
                        std::span<const Future> inputs) = 0;

  // Whether the task is done, after waiting for at most a moment. Throws if it failed.
  virtual bool Wait(const Future& future) = 0;

  virtual std::string Fetch(const Future& future) = 0;
};

// The same task on the same inputs gives the same bytes. It runs on Context()'s threads, and trusts
// its arguments.
std::string RunTask(std::string_view task, std::span<const Parcel* const> inputs);

// For Resources::workers. Every machine must find the inputs' files under the same paths.
std::shared_ptr<const Workers> WorkersOf(std::shared_ptr<Cluster> cluster);

}  // namespace patchlex
