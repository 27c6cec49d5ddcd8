#include "coding/weights.h"

#include <cmath>

#include "core/numeric.h"
#include "kernels/vector_ops.h"
#include "linalg/cholesky.h"

namespace patchlex {

void EpanechnikovWeights(std::span<const float> squared_distances, std::span<float> weights) {
  kernels::Affine(-1, squared_distances, squared_distances.back(), weights);
  if (!std::isnormal(weights[0])) weights[0] = 1;
  kernels::NormalizeL1(weights);
}

float Saliency(std::span<const float> squared_distances) {
  float others = 0;
  for (const float squared : squared_distances.subspan(1)) others += std::sqrt(squared);
  others /= static_cast<float>(squared_distances.size() - 1);
  return others > 0 ? 1 - std::sqrt(squared_distances[0]) / others : 0;
}

void AffineWeights(const Neighborhood& near, FloatView words, float regularization,
                   std::span<float> weights) {
  thread_local struct {
    GrowingCholesky cholesky;
    std::vector<double> solution;
  } scratch;
  auto& [cholesky, solution] = scratch;
  const std::span<const float> squared = near.squared_distances;
  solution.assign(weights.size(), 1);

  if (const double trace = std::reduce(squared.begin(), squared.end(), 0.0); trace > 0) {
    cholesky.Truncate(0);
    for (int i = 0; i < Size(weights); ++i) {
      const std::span<const float> word = words[near.words[i]];
      cholesky.Append([&, squared](int j) {  // The law of cosines.
        if (j == i) return squared[i] + regularization * trace;
        const double between = kernels::SquaredDistance(word, words[near.words[j]]);
        return (double{squared[i]} + squared[j] - between) / 2;
      });
    }
    cholesky.Solve(solution);
  }
  const double scale = 1 / std::reduce(solution.begin(), solution.end());
  for (int i = 0; i < Size(weights); ++i) weights[i] = static_cast<float>(solution[i] * scale);
}

}  // namespace patchlex
