#pragma once

#include <functional>

#include "coding/coder.h"

namespace patchlex {

// Lasso codes on one dictionary B, each optionally drawn towards other codes zⱼ:
//
//   minimise over z:  ½‖x − Bz‖² + λ‖z‖₁ + Σ wⱼ‖z − zⱼ‖².
class LassoDictionary {
 public:
  struct Attractor {
    float weight;
    Code code;
  };
  // Appends the attractors of one descriptor.
  using FindAttractors = std::function<void(int descriptor, std::vector<Attractor>&)>;

  explicit LassoDictionary(FloatView words);

  void Encode(FloatView descriptors, float lambda, const FindAttractors& find,
              CodeSink& sink) const;

 private:
  kernels::PackedVectors words_;
  kernels::PaddedMatrix gram_;
};

}  // namespace patchlex
