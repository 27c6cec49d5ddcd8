#include "linalg/gram.h"

#include "kernels/vector_ops.h"
#include "linalg/large_matrices.h"

namespace patchlex {
namespace {

constexpr int kDepth = CompactVectors::kRun;  // Dimensions per pass: a band's share stays in cache.
constexpr int kSpan = 16 * kDepth;  // Dimensions per task, which must be short enough to cancel.
constexpr int kRows = 48;

// parts(first_row, count, dimension) gives kDepth values of each of some vectors, until its next
// call. prepare(parts) returns add(other_parts, block), which adds the kernel between the two to
// `block`. Only the lower triangle is computed, a band of columns per task.
template <typename Parts, typename Prepare>
kernels::PaddedMatrix SymmetricGram(int n, int dimensions, const Context& context,
                                    const Parts& parts, const Prepare& prepare) {
  const int band = n < 768 ? 64 : 192;
  kernels::PaddedMatrix gram;
  gram.Reset(n, n);
  for (int start = 0; start < dimensions; start += kSpan) {
    context.Within({"Comparing vectors", start, dimensions})
        .ForEachRange("", n, band, [&](int first, int size) {
          for (int dimension = start; dimension < std::min(start + kSpan, dimensions);
               dimension += kDepth) {
            const auto add = prepare(parts(first, size, dimension));
            for (int row = first; row < n; row += kRows) {
              const MatrixView<float> block = gram.view().Rows(row, kRows).Cols(first, size);
              add(parts(row, block.rows(), dimension), block);
            }
          }
        });
  }
  CopyLowerToUpper(gram);
  return gram;
}

auto PartsOf(FloatView vectors) {
  return [=](int first_row, int count, int dimension) {
    return vectors.Rows(first_row, count).Cols(dimension, kDepth);
  };
}

auto PrepareProducts(FloatView band) {
  thread_local kernels::PackedVectors packed;
  packed.Pack(band);
  return [](FloatView rows, MatrixView<float> block) {
    kernels::Multiply(rows, packed, block, block);
  };
}

}  // namespace

kernels::PaddedMatrix LinearGram(FloatView vectors, const Context& context) {
  return SymmetricGram(vectors.rows(), vectors.cols(), context, PartsOf(vectors), PrepareProducts);
}

kernels::PaddedMatrix LinearGram(const CompactVectors& vectors, const Context& context) {
  const auto parts = [&](int first_row, int count, int dimension) {
    thread_local Matrix<float> buffer;
    buffer.Resize(count, std::min(kDepth, vectors.cols() - dimension));
    vectors.GetRun(first_row, dimension, buffer);
    return FloatView(buffer);
  };
  return SymmetricGram(vectors.rows(), vectors.cols(), context, parts, PrepareProducts);
}

kernels::PaddedMatrix IntersectionGram(FloatView vectors, const Context& context) {
  const auto prepare = [](FloatView band) {
    return [=](FloatView rows, MatrixView<float> block) {
      for (int i = 0; i < rows.rows(); ++i) {
        for (int j = 0; j < band.rows(); ++j)
          block(i, j) += kernels::Intersection(rows[i], band[j]);
      }
    };
  };
  return SymmetricGram(vectors.rows(), vectors.cols(), context, PartsOf(vectors), prepare);
}

}  // namespace patchlex
