#include "codebook/refinement.h"

#include <cmath>

#include "codebook/kmeans.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

// Returns whether the word moved.
bool Step(const RefinementOptions& options, Matrix<float> neighbors, std::span<float> word) {
  std::vector<float> normal(word.size());
  for (int i = 0; i < neighbors.rows(); ++i) {
    kernels::AddScaled(-1, word, neighbors[i]);
    kernels::NormalizeL2(neighbors[i]);
    kernels::AddScaled(1, neighbors[i], normal);
  }
  int positive = 0;
  for (int i = 0; i < neighbors.rows(); ++i)
    positive += kernels::Dot(neighbors[i], normal) >= 0 ? 1 : 0;
  if (static_cast<float>(positive) / static_cast<float>(neighbors.rows()) < options.threshold)
    return false;
  kernels::AddScaled(options.step, normal, word);
  return true;
}

}  // namespace

void RefineWords(const RefinementOptions& options, FloatView points, SearchMode mode,
                 const Context& context, Matrix<float>& words) {
  if (options.iterations == 0) return;
  constexpr std::string_view kRefinementStage = "Refining the codebook";
  const int k =
      std::clamp(static_cast<int>(std::lround(5 * std::log10(points.rows()))), 1, points.rows());
  const WordSearch search(points, mode);

  // Words do not affect each other, so one that has stopped stays stopped.
  std::vector<int> moving = Iota(words.rows());
  for (int iteration = 0; iteration < options.iterations && !moving.empty(); ++iteration) {
    const Neighbors near =
        FindNeighbors(search, SelectRows(words, moving), k,
                      context.Within({kRefinementStage, iteration, options.iterations}));
    std::vector<int> moved;
    for (int i = 0; i < Size(moving); ++i) {
      if (Step(options, SelectRows(points, near.words[i]), words[moving[i]]))
        moved.push_back(moving[i]);
    }
    moving = std::move(moved);
  }
  context.Report({kRefinementStage, 1, 1});
}

}  // namespace patchlex
