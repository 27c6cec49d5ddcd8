#include "linalg/pca.h"

#include "core/numeric.h"
#include "kernels/product.h"
#include "kernels/vector_ops.h"
#include "linalg/dense.h"

namespace patchlex {

Pca FitPca(FloatView points) {
  constexpr int kBlock = 512;  // Short enough for sums in single precision.
  const int d = points.cols();
  Pca pca{.mean = MeanRow(points), .axes = Matrix<float>(d, d), .variances = {}};

  Matrix<double> covariance(d, d);
  kernels::PaddedMatrix centred;
  kernels::PaddedMatrix scatter;
  scatter.Resize(d, d);
  for (int first = 0; first < points.rows(); first += kBlock) {
    const FloatView block = points.Rows(first, kBlock);
    centred.Reset(block.rows(), d);
    for (int i = 0; i < block.rows(); ++i)
      kernels::Combine(1, block[i], -1, pca.mean[0], centred[i]);
    kernels::Multiply(kernels::Transposed(centred), centred, scatter);
    for (int i = 0; i < d; ++i) {
      for (int j = 0; j < d; ++j) covariance(i, j) += scatter(i, j);
    }
  }

  const Spectrum spectrum = DecomposeSymmetric(covariance);
  std::ranges::copy(spectrum.vectors.values(), pca.axes.data());
  for (const double value : spectrum.values) {
    pca.variances.push_back(std::max(value, 0.0) / points.rows());
  }
  return pca;
}

}  // namespace patchlex
