#include "patchlex/explanation.h"

#include <cmath>

#include "kernels/vector_ops.h"
#include "pipeline/model_parts.h"
#include "pooling/attribution.h"

namespace patchlex {
namespace {

int StrongestWord(const Code& code) {
  const auto strongest =
      std::ranges::max_element(code.weights, {}, [](float w) { return std::abs(w); });
  return code.weights.empty() ? -1 : code.word(static_cast<int>(strongest - code.weights.begin()));
}

// A row per pixel from a row per patch. Each patch covers a triangle that sums to 1 inside the
// image, as wide as its bins reach, and leaves no gap to the next patch.
Matrix<float> SpreadDown(FloatView patches, const PatchGrid& grid, int pixels) {
  const double reach = std::max(2.5 * grid.bin, 1.0 * grid.step);
  Matrix<float> spread(pixels, patches.cols());
  std::vector<float> weights;
  for (int i = 0; i < patches.rows(); ++i) {
    const double centre = i * grid.step + 1.5 * grid.bin;
    const int first = std::max(static_cast<int>(std::ceil(centre - reach)), 0);
    weights.clear();
    for (int y = first; y < std::min<double>(centre + reach, pixels); ++y)
      weights.push_back(static_cast<float>(reach - std::abs(y - centre)));
    kernels::NormalizeL1(weights);
    for (int t = 0; t < Size(weights); ++t)
      kernels::AddScaled(weights[t], patches[i], spread[first + t]);
  }
  return spread;
}

void AddHeat(std::span<const float> values, const PatchGrid& grid, Matrix<float>& heat) {
  Matrix<float> by_column(grid.cols, grid.rows);
  Transpose({values.data(), grid.rows, grid.cols}, by_column);
  Matrix<float> by_row(grid.rows, heat.cols());
  Transpose(SpreadDown(by_column, grid, heat.cols()), by_row);
  kernels::AddScaled(1, SpreadDown(by_row, grid, heat.rows()).values(), heat.values());
}

// Puts one kind's evidence, which starts at descriptors' positions, where its patches lie.
void PlacePatches(const Patches& patches, std::span<Evidence> evidence, Matrix<float>& heat) {
  if (heat.empty()) heat = Matrix<float>(patches.extent.height, patches.extent.width);
  const auto width = static_cast<float>(patches.original.width);
  const auto height = static_cast<float>(patches.original.height);
  const float pixel = width / static_cast<float>(patches.extent.width);
  int i = 0;
  for (const PatchGrid& grid : patches.grids) {
    std::vector<float> values(grid.size());
    for (float& value : values) {
      value = evidence[i].value;
      evidence[i].x = patches.centres(i, 0) * width + pixel / 2;
      evidence[i].y = patches.centres(i, 1) * height + pixel / 2;
      evidence[i++].size = pixel * static_cast<float>(kernels::kBinsPerSide * grid.bin);
    }
    AddHeat(values, grid, heat);
  }
}

void AddEvidence(const EncodingWorker::Pooled& pooled, std::span<const float> vector,
                 const Classifier& classifier, int label, Explanation& explanation) {
  const auto& [tasks, descriptors, codes, patches] = pooled;
  std::vector<double> parts(codes.size());
  for (const auto& [block, encoder, offset] : tasks) {
    Attribute(block->pyramid, block->learnt->coder(), descriptors, codes,
              classifier.Terms(label, offset, vector.subspan(offset, block->pyramid.size())),
              parts);
  }
  for (int i = 0; i < Size(codes); ++i) {
    const auto [x, y] = PositionOf(descriptors, i);
    explanation.patches.push_back({x, y, 0, static_cast<float>(parts[i]), Size(explanation.kinds),
                                   StrongestWord(codes[i].view())});
  }
  explanation.kinds.push_back(tasks[0].block->kind());
  if (patches != nullptr)
    PlacePatches(*patches, std::span(explanation.patches).last(codes.size()), explanation.heat);
}

}  // namespace

Explanation Explain(const Model& model, const Input& input,
                    const std::optional<std::string>& label) {
  const Classifier& classifier = model.parts().ClassifierOrFail();
  Explanation explanation;
  explanation.label = label ? *label : model.Predict(input).label;
  const int index = model.IndexOf(explanation.label);
  EncodingWorker worker({&model.parts().encoder, 1}, [&](const EncodingWorker::Pooled& pooled) {
    AddEvidence(pooled, worker.vector(), classifier, index, explanation);
  });
  ThrowIf(worker.Encode(Item{&input, nullptr, -1}));

  std::vector<float> scores(model.classes().size());
  const float novelty = classifier.Score(worker.vector(), scores);
  explanation.prediction = model.ToPrediction({0, scores, {}, novelty});
  explanation.probability = explanation.prediction.probabilities[index];
  explanation.score = scores[index];
  explanation.bias = classifier.bias(index);
  return explanation;
}

}  // namespace patchlex
