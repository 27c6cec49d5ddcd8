#include "linalg/gram.h"

#include "kernels/vector_ops.h"
#include "linalg/large_matrices.h"
#include "linalg/packing.h"

namespace patchlex {
namespace {

constexpr int kSpan = 16 * kRun;  // Dimensions per task, which must be short enough to cancel.
constexpr int kRows = 48;

// prepare(run) returns add(other_run, block), which adds the kernel between the two to `block`.
// A task takes a band of columns, whose run stays in cache.
template <typename Prepare>
void AddLowerGram(const RunReader& runs, int dimensions, int first_row, MatrixView<float> gram,
                  const Context& context, const Prepare& prepare) {
  const int band = gram.cols() < 768 ? 64 : 192;
  for (int start = 0; start < dimensions; start += kSpan) {
    context.Within({"Comparing vectors", start, dimensions})
        .ForEachRange("", gram.cols(), band, [&](int first, int size) {
          for (int dimension = start; dimension < std::min(start + kSpan, dimensions);
               dimension += kRun) {
            const auto add = prepare(runs(first, size, dimension));
            for (int row = std::max(first - first_row, 0); row < gram.rows(); row += kRows) {
              const MatrixView<float> block = gram.Rows(row, kRows).Cols(first, size);
              add(runs(first_row + row, block.rows(), dimension), block);
            }
          }
        });
  }
}

template <typename Prepare>
kernels::PaddedMatrix SymmetricGram(FloatView vectors, const Context& context,
                                    const Prepare& prepare) {
  kernels::PaddedMatrix gram;
  gram.Reset(vectors.rows(), vectors.rows());
  const auto runs = [=](int row, int rows, int dimension) {
    return vectors.Rows(row, rows).Cols(dimension, kRun);
  };
  AddLowerGram(runs, vectors.cols(), 0, gram, context, prepare);
  CopyLowerToUpper(gram);
  return gram;
}

auto PrepareProducts(FloatView band) {
  thread_local kernels::PackedVectors packed;
  packed.Pack(band);
  return [](FloatView rows, MatrixView<float> block) {
    kernels::Multiply(rows, packed, block, block);
  };
}

}  // namespace

void AddLinearGram(const RunReader& runs, int dimensions, int first_row,
                   kernels::PaddedMatrix& gram, const Context& context) {
  AddLowerGram(runs, dimensions, first_row, gram, context, PrepareProducts);
}

kernels::PaddedMatrix LinearGram(FloatView vectors, const Context& context) {
  return SymmetricGram(vectors, context, PrepareProducts);
}

kernels::PaddedMatrix IntersectionGram(FloatView vectors, const Context& context) {
  return SymmetricGram(vectors, context, [](FloatView band) {
    return [=](FloatView rows, MatrixView<float> block) {
      for (int i = 0; i < rows.rows(); ++i) {
        for (int j = 0; j < band.rows(); ++j)
          block(i, j) += kernels::Intersection(rows[i], band[j]);
      }
    };
  });
}

}  // namespace patchlex
