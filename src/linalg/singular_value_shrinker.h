// The proximal operator of τ‖·‖_*: A ← U·max(0, Σ − τ)·Vᵀ. With G = AᵀA, that is
//
//   A·f(G),  f(σ²) = max(0, 1 − τ/σ).
//
// The exact form takes f(G) from the eigenvectors of G. The fast form needs only products: it
// evaluates a fitted polynomial at X = 2p(G + pI)⁻¹ − I, which maps every σ into (−1, 1] and
// spreads out those near τ. Each singular value then comes out within about τ/10.

#pragma once

#include <array>

#include "kernels/product.h"

namespace patchlex {

class SingularValueShrinker {
 public:
  // The `spared` largest singular values stay as they are, which takes the exact form.
  void Shrink(float threshold, bool exact, kernels::PaddedMatrix& a, int spared = 0);

 private:
  static constexpr int kPowers = 3;

  // Each leaves f(G) in filter_.
  void FilterExactly(float threshold, int spared, FloatView a);
  bool FilterByPolynomial(float threshold);

  kernels::PaddedMatrix transposed_;
  std::array<kernels::PaddedMatrix, kPowers> powers_;  // G, and then X, X², ...
  kernels::PaddedMatrix partial_;
  kernels::PaddedMatrix filter_;
  kernels::PaddedMatrix result_;
};

}  // namespace patchlex
