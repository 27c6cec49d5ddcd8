#include "pipeline/block_choice.h"

#include "classifier/ridge.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

// Whole groups, until they have `count` items and two groups of each class, in rising order.
// Classes give in proportion, and the largest fold gives nothing, so that some items are left to
// test.
std::vector<int> DrawGroups(const ClassifierTraining& training, const SvmOptions& options,
                            int count) {
  const Labelling& labelling = training.labelling;
  const std::vector<Split> folds = training.Folds(options);
  const std::vector<int> allowed =
      folds.empty()
          ? Iota(Size(labelling.labels))
          : std::ranges::max(folds, {}, [](const Split& fold) { return fold.test.size(); }).train;
  const std::vector<int> counts = labelling.GroupCounts(allowed);
  const auto groups = labelling.GroupsAmong(allowed);
  std::vector<int> ranks(labelling.classes);
  std::vector<std::pair<double, int>> turns;
  for (const int g : Random(training.seed, Stream::kSubset, 1).Choose(Size(groups), Size(groups))) {
    const int label = labelling.labels[allowed[groups[g][0]]];
    const int rank = ranks[label]++;
    turns.emplace_back(rank < 2 ? 0 : 1.0 * rank / counts[label], g);
  }
  std::ranges::sort(turns);
  std::vector<int> drawn;
  for (const auto& [turn, g] : turns) {
    if (turn == 0 || Size(drawn) < count)
      std::ranges::copy(Select(allowed, groups[g]), std::back_inserter(drawn));
  }
  std::ranges::sort(drawn);
  return drawn;
}

}  // namespace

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

double ChooseBlocksOnSample(Items items, ClassifierTraining& training, const Budget& budget,
                            Encoder& encoder) {
  const int count = budget.ChoosingItems(encoder.config);
  std::vector<int> drawn = DrawGroups(training, encoder.config.svm, count);
  const std::vector<int> sample =
      Select(drawn, Random(training.seed, Stream::kSubset, 2).Subset(count, Size(drawn)));
  const SelectedLabels labels(training.labelling, sample);
  const RidgeProblem problem{BlockGrams(*StoreAlone(encoder, Select(items, sample), budget),
                                        Size(encoder.blocks), budget.context()),
                             encoder.config.svm,
                             {labels.view(), training.seed}};
  const RidgeSetting setting =
      ChooseSetting(problem, StartingWeights(encoder), AutoOptionsOf(encoder.config).steps,
                    Iota(Size(sample)), budget.context().Within({"Choosing blocks", 0, 1}));
  Reweigh(setting.weights, encoder);
  training.spent = std::move(drawn);
  return setting.c;
}

}  // namespace patchlex
