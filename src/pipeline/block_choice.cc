#include "pipeline/block_choice.h"

#include "classifier/ridge.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

// Whole groups, until they have `count` items. In rising order.
std::vector<int> DrawGroups(const ClassifierTraining& training, int count) {
  const auto groups = training.labelling.GroupsAmong(Iota(Size(training.labelling.labels)));
  std::vector<int> drawn;
  for (const int g : Random(training.seed, Stream::kSubset, 1).Choose(Size(groups), Size(groups))) {
    if (Size(drawn) < count) drawn.insert(drawn.end(), groups[g].begin(), groups[g].end());
  }
  std::ranges::sort(drawn);
  return drawn;
}

}  // namespace

SvmOptions RidgeOptions(const Config& config, bool streams) {
  // Accuracy is flat from 5 upwards, so C is not searched. A low one needs fewer streamed steps.
  SvmOptions options = config.svm;
  if (options.c == 0) options.c = streams ? 5 : 50;
  return options;
}

std::vector<float> StartingWeights(const Encoder& encoder) {
  std::vector<float> weights = encoder.weights();
  kernels::NormalizeL1(weights);
  return weights;
}

void Reweigh(std::span<const float> weights, Encoder& encoder) {
  for (int b = 0; b < Size(weights); ++b) encoder.blocks[b].weight = weights[b];
  std::erase_if(encoder.blocks, [](const Block& block) { return block.weight == 0; });
}

std::unique_ptr<VectorStore> StoreAlone(const Encoder& encoder, Items items, const Budget& budget) {
  const Placement placement =
      budget.Place({&encoder.config, 1}, Size(items), encoder.vector_size());
  std::unique_ptr<VectorStore> vectors =
      std::move(StoreVectors({encoder}, items, placement, budget.context())[0]);
  vectors->Weigh(encoder.weights());
  return vectors;
}

std::vector<kernels::PaddedMatrix> BlockGrams(VectorStore& vectors, int blocks,
                                              const Context& context) {
  std::vector<kernels::PaddedMatrix> grams;
  for (int b = 0; b < blocks; ++b) {
    std::vector<float> alone(blocks);
    alone[b] = 1;
    vectors.Weigh(alone);
    grams.push_back(vectors.Gram(vectors.rows(), context.Within({"Comparing vectors", b, blocks})));
  }
  return grams;
}

std::vector<int> ChooseBlocksOnSample(Items items, const ClassifierTraining& training,
                                      const Budget& budget, Encoder& encoder) {
  const Labelling& all = training.labelling;
  const int count = budget.ChoosingItems(encoder.config);
  std::vector<int> drawn = DrawGroups(training, count);
  const std::vector<int> sample =
      Select(drawn, Random(training.seed, Stream::kSubset, 2).Subset(count, Size(drawn)));
  const std::vector<int> labels = Select(all.labels, sample);
  const std::vector<int> groups =
      all.groups.empty() ? std::vector<int>() : Select(all.groups, sample);
  const RidgeProblem problem{BlockGrams(*StoreAlone(encoder, Select(items, sample), budget),
                                        Size(encoder.blocks), budget.context()),
                             RidgeOptions(encoder.config, false),
                             {{labels, all.classes, groups}, training.seed}};
  Reweigh(ChooseWeights(problem, StartingWeights(encoder), AutoOptionsOf(encoder.config).steps,
                        Iota(Size(sample)), budget.context().Within({"Choosing blocks", 0, 1})),
          encoder);
  return drawn;
}

}  // namespace patchlex
