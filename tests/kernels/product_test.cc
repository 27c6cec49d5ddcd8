#include "kernels/product.h"

#include "support/reference.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

using namespace kernels;

PaddedMatrix Pad(FloatView values) {
  PaddedMatrix padded;
  padded.Reset(values.rows(), values.cols());
  for (int i = 0; i < values.rows(); ++i) std::ranges::copy(values[i], padded[i].begin());
  return padded;
}

double Error(FloatView actual, const Dense& expected) {
  return (ToDense(actual) - expected).norm();
}

TEST(Product, MatchesThePlainProductForEveryTileShape) {
  OnEveryTarget([] {
    for (int rows = 1; rows <= 13; ++rows) {
      for (const int cols : {1, 16, 17, 40, 64, 100}) {
        const Matrix<float> a = Uniform(rows, 10, rows);
        const Matrix<float> b = Uniform(cols, 10, cols);
        const PaddedMatrix bias = Pad(Uniform(1, cols, 3));
        const Dense product = ToDense(a) * ToDense(b).transpose();
        const Dense biased = product + ToDense(bias).replicate(rows, 1);
        PaddedMatrix c;
        c.Reset(rows, cols);
        Multiply(a, PackedVectors(b), c);
        EXPECT_LT(Error(c, product), 1e-4);
        Multiply(a, PackedVectors(b), c, EveryRow(bias));
        EXPECT_LT(Error(c, biased), 1e-4);
        MultiplyShort(Pad(a), ShortVectors(b), bias, c);
        EXPECT_LT(Error(c, biased), 5e-3);

        PaddedMatrix d;
        d.Reset(10, cols);
        Multiply(Transposed(a), c, d);
        EXPECT_LT(Error(d, ToDense(a).transpose() * ToDense(c)), 1e-3);
      }
    }
  });
}

TEST(Product, InvertsPositiveDefiniteMatrices) {
  OnEveryTarget([] {
    for (const int n : {1, 7, 8, 9, 16, 45}) {
      const Matrix<float> a = Uniform(n, 5, n);
      PaddedMatrix matrix;
      matrix.Reset(n, n);
      Multiply(a, PackedVectors(a), matrix);
      for (int i = 0; i < n; ++i) matrix(i, i) += 1;
      const Dense expected = Solve(ToDense(matrix), Dense::Identity(n, n));
      InvertPositiveDefinite(matrix);
      EXPECT_LT(Error(matrix, expected), 1e-4) << n;
    }
  });
}

// Solvers take norms of whole buffers, so a narrow instruction set must not leave old values there.
TEST(Product, WritesAllOfThePadding) {
  OnEveryTarget([] {
    for (const int cols : {1, 5, 8, 19}) {
      kernels::PaddedMatrix c;
      c.Resize(7, cols);
      std::ranges::fill(c.values(), 1e9F);
      kernels::Multiply(Uniform(7, 3, 1), kernels::PackedVectors(Uniform(cols, 3, 2)), c);
      EXPECT_EQ(std::ranges::count(c.values(), 0), 7 * (kernels::Padded(cols) - cols));
    }
  });
}

}  // namespace
}  // namespace patchlex::test
