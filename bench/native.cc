// What the Python benchmarks need beyond the package: VLFeat, and two stages below the public API.

#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "arrays.h"
#include "classifier/svm_machines.h"
#include "linalg/local_store.h"
#include "linalg/word_search.h"
#include "support/vlfeat_sift.h"

extern "C" {
#include <vl/slic.h>
}

namespace patchlex::python {

NB_MODULE(_native, module) {
  using Floats = InArray<float, 2>;

  module.def("vlfeat_sift", [](const Floats& image, int bin) {
    Descriptors descriptors = [&] {
      const nb::gil_scoped_release release;
      return test::VlFeatSift(ViewOf(image), bin, 4, 0.02F);
    }();
    return std::pair(ToArray(std::move(descriptors.values)),
                     ToArray(std::move(descriptors.positions)));
  });

  module.def("vlfeat_slic", [](const Floats& image, float regularizer) {
    Matrix<vl_uint32> labels(Side(image.shape(0)), Side(image.shape(1)));
    vl_slic_segment(labels.data(), image.data(), labels.cols(), labels.rows(), 1, 30, regularizer,
                    100);
    return ToArray(std::move(labels));
  });

  nb::class_<WordSearch>(module, "Search")
      .def(
          "__init__",
          [](WordSearch* self, const Floats& words) {
            new (self) WordSearch(ViewOf(words), SearchMode::kPruned);
          },
          nb::keep_alive<1, 2>())
      .def("find", [](const WordSearch& self, const Floats& queries, int k) {
        Neighbors near;
        self.Find(ViewOf(queries), k, near);
        return ToArray(std::move(near.words));
      });

  module.def("svm", [](const Floats& vectors, const std::vector<int>& labels, double c) {
    const Context context(1);
    const LocalStore store(ViewOf(vectors));
    Fit fit =
        FitSvms({.balanced = false}, store.Gram(store.rows(), context),
                {{labels, std::ranges::max(labels) + 1}, 0}, {Iota(store.rows()), {}}, c, context);
    return std::pair(ToArray(store.Combine(fit.betas, context)), ToArray(std::move(fit.biases)));
  });
}

}  // namespace patchlex::python
