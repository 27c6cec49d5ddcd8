// What happens to descriptors between extraction and coding: PCA, and appending their position.

#pragma once

#include <array>

#include "core/option_table.h"
#include "core/tensors.h"
#include "kernels/product.h"
#include "patchlex/input.h"

namespace patchlex {

struct TransformOptions {
  int pca = 0;
  bool whiten = false;
  float position = 0;

  void Declare(OptionTable& table) {
    table.Add("pca", pca, {0, 4096},
              "Keep at most this many principal components. 0 turns PCA off.");
    table.Add("whiten", whiten, "Give the principal components equal variances, which sum to 1.");
    table.Add("position", position, {0, 1e3},
              "Append (x − ½, y − ½), times this weight, to each descriptor. 0 appends nothing.");
  }
};

// Descriptor i's (x, y), also where the caller gave none.
inline std::array<float, 2> PositionOf(const DescriptorView& descriptors, int i) {
  if (!descriptors.positions.empty())
    return {descriptors.positions(i, 0), descriptors.positions(i, 1)};
  return {(static_cast<float>(i) + 0.5F) / static_cast<float>(descriptors.values.rows()), 0.5F};
}

// Throws a DataError unless the parts agree in length, and every value is finite and in range.
void CheckDescriptors(const DescriptorView& descriptors);

class DescriptorTransform {
 public:
  // What the constructor needs: nothing without PCA.
  static Tensors Learn(const TransformOptions& options, FloatView sample);

  DescriptorTransform(const TransformOptions& options, int input_dimension, Tensors learnt);

  const Tensors& tensors() const { return tensors_; }

  int input_dimension() const { return input_dimension_; }
  int output_dimension() const;

  // The result's values are in `buffer`, or are the input's own if there is nothing to do.
  DescriptorView Apply(const DescriptorView& input, kernels::PaddedMatrix& buffer) const;

 private:
  TransformOptions options_;
  int input_dimension_;
  Tensors tensors_;
  kernels::PackedVectors axes_;
  kernels::PaddedMatrix offset_;  // −axes·mean.
};

}  // namespace patchlex
