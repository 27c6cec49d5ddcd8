#pragma once

#include <vector>

#include "patchlex/matrix.h"

namespace patchlex {

struct Pca {
  Matrix<float> mean;             // One row.
  Matrix<float> axes;             // One unit vector per row, by falling variance.
  std::vector<double> variances;  // Along each axis.
};

Pca FitPca(FloatView points);

}  // namespace patchlex
