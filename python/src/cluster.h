#pragma once

#include <nanobind/nanobind.h>

#include "patchlex/cluster.h"

namespace patchlex::python {

namespace nb = nanobind;

// A scheduler that is written in Python, as in _dask.py. Calls come without the GIL.
class PythonCluster final : public Cluster {
 public:
  explicit PythonCluster(nb::object scheduler) : scheduler_(Own(std::move(scheduler))) {}

  Future Submit(std::string_view name, std::string_view task,
                std::span<const Future> inputs) override {
    const nb::gil_scoped_acquire gil;
    nb::list futures;
    for (const Future& input : inputs) futures.append(ObjectOf(input));
    return Own(Method("submit")(nb::str(name.data(), name.size()),
                                nb::bytes(task.data(), task.size()), futures));
  }

  bool Wait(const Future& future) override {
    const nb::gil_scoped_acquire gil;
    return nb::cast<bool>(Method("wait")(ObjectOf(future)));
  }

  std::string Fetch(const Future& future) override {
    const nb::gil_scoped_acquire gil;
    const nb::object parcel = Method("fetch")(ObjectOf(future));
    return nb::cast<const Parcel&>(parcel).bytes();
  }

 private:
  static Future Own(nb::object object) {
    return {object.release().ptr(), [](PyObject* owned) {
              const nb::gil_scoped_acquire gil;
              Py_DECREF(owned);
            }};
  }
  static nb::handle ObjectOf(const Future& future) { return static_cast<PyObject*>(future.get()); }
  nb::object Method(const char* name) const { return ObjectOf(scheduler_).attr(name); }

  Future scheduler_;
};

}  // namespace patchlex::python
