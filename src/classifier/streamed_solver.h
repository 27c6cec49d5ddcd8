// Linear machines for more items than a Gram matrix can serve:
//
//   minimise  ½‖w‖² + ½·bias² + Σ Cᵢ·rᵢ²,   rᵢ = yᵢ − w·xᵢ − bias,
//
// where under the hinge an item beyond its margin has rᵢ = 0. These are the problems of svm.h and
// ridge.h. Each step of preconditioned conjugate gradients, with an exact line search, reads the
// vectors twice, in any order, for all classes at once.
//
// With the bias as a constant feature and K = X·Xᵀ + 1, everything is kept as coefficients of the
// items: w = Xᵀβ, and the gradient is Xᵀg with g = β − 2C·r. The first rows S, a random sample,
// show the Hessian's few large directions, and the preconditioner (μ + SᵀS)⁻¹ flattens them. By
// Woodbury's identity it takes (K_SS + μ)⁻¹·(K·g)_S from g.

#pragma once

#include "classifier/machines.h"
#include "linalg/vector_store.h"

namespace patchlex {

enum class Loss { kSquaredHinge, kSquared };

class StreamedSolver {
 public:
  static constexpr int kSampleRows = 2048;

  // The bytes that a class takes while it is solved.
  static double BytesPerClass(int items, int dimension) {
    return 4 * (8.0 * items + 2.0 * dimension);
  }

  // `gram` is that of the first rows. The vectors and the labels must outlive this. No result
  // depends on `classes_at_once`.
  StreamedSolver(const VectorStore& vectors, kernels::PaddedMatrix gram, Labelling labelling,
                 Loss loss, int classes_at_once, const Context& context);

  // `betas` has a row per class, holds the start, and has at least the sample's columns. Only as
  // many vectors are read. `costs` are the items'. Returns every such item's scores, likewise.
  Matrix<float> Solve(std::span<const float> costs, float tolerance, Matrix<float>& betas,
                      const Context& context) const;

  int sample_rows() const { return inverse_.rows(); }

 private:
  class Descent;

  // K·d for each row g of `coefficients`, which becomes d if `preconditions`.
  Matrix<float> KernelTimes(MatrixView<float> coefficients, bool preconditions,
                            const Context& context) const;

  const VectorStore& vectors_;
  kernels::PaddedMatrix inverse_;  // Of K_SS + μ.
  Labelling labelling_;
  Loss loss_;
  int classes_at_once_;
};

}  // namespace patchlex
