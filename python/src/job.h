#pragma once

#include <nanobind/nanobind.h>

#include <chrono>
#include <optional>

#include "cluster.h"
#include "patchlex/progress_printer.h"

namespace patchlex::python {

namespace nb = nanobind;

template <typename Work>
auto WithoutGil(const Work& work) {
  const nb::gil_scoped_release release;
  return work();
}

// How a long call runs: on what, and where its progress goes.
struct Job {
  Resources resources;
  std::optional<std::function<void(const std::string&)>> write;  // Takes the GIL itself.
  bool is_in_place;

  // Runs work(context) without the GIL, taking it back now and then to look for Ctrl-C.
  template <typename Work>
  auto Run(const Work& work) const {
    using Clock = std::chrono::steady_clock;
    ProgressPrinter printer(
        is_in_place ? ProgressPrinter::Style::kInPlace : ProgressPrinter::Style::kLines,
        write.value_or(nullptr));
    Clock::time_point last_check = Clock::now();
    const Context::Listener listener = [&](const Progress& progress) {
      if (write) printer.Show(progress);
      if (Clock::now() - last_check < std::chrono::milliseconds(100)) return;
      const nb::gil_scoped_acquire gil;
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      last_check = Clock::now();
    };
    auto result = WithoutGil([&] { return work(Context(resources, listener)); });
    printer.Clear();
    return result;
  }
};

}  // namespace patchlex::python
