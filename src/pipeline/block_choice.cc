#include "pipeline/block_choice.h"

#include <cmath>

#include "classifier/novelty.h"
#include "classifier/ridge.h"
#include "kernels/vector_ops.h"
#include "linalg/gram.h"
#include "pipeline/learning.h"

namespace patchlex {
namespace {

constexpr double kDefaultCost = 50;  // Accuracy is flat from 5 upwards, so it is not searched.

// Every item's vector in every block, unweighted, and the Gram matrices. With `joins`, there is
// one matrix for the blocks at their present weights.
struct BlockVectors {
  BlockVectors(Encoder encoder, const Screened& items, bool joins, const Context& context) {
    const int n = Size(items.dataset.inputs);
    std::vector<float> weights;
    for (Block& block : encoder.blocks) {
      weights.push_back(std::exchange(block.weight, 1));
      vectors.emplace_back(n, block.pyramid.size());
    }
    EncodeEach("Encoding", {&encoder, 1}, items.dataset.inputs, items.surveys, context,
               [&](int item, const EncodingWorker& worker) {
                 std::span<const float> rest = worker.vector();
                 for (CompactVectors& own : vectors) {
                   own.Set(item, rest.first(own.cols()));
                   rest = rest.subspan(own.cols());
                 }
               });
    if (joins) grams.emplace_back().Reset(n, n);
    for (int b = 0; b < Size(vectors); ++b) {
      kernels::PaddedMatrix gram =
          LinearGram(vectors[b], context.Within({"Comparing vectors", b, Size(vectors)}));
      if (joins) {
        kernels::AddScaled(weights[b], gram.values(), grams[0].values());
      } else {
        grams.push_back(std::move(gram));
      }
    }
  }

  std::vector<CompactVectors> vectors;
  std::vector<kernels::PaddedMatrix> grams;
};

std::vector<float> WeightsOf(const Encoder& encoder) {
  std::vector<float> weights(encoder.blocks.size());
  std::ranges::transform(encoder.blocks, weights.begin(), &Block::weight);
  kernels::NormalizeL1(weights);
  return weights;
}

// Returns the numbers of the blocks that remain.
std::vector<int> Reweigh(std::span<const float> weights, Encoder& encoder) {
  std::vector<int> kept = Iota(Size(weights));
  for (const int b : kept) encoder.blocks[b].weight = weights[b];
  std::erase_if(kept, [&](int b) { return weights[b] == 0; });
  encoder.blocks = Select(encoder.blocks, kept);
  return kept;
}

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

// Sets of at most one group per class. Leaving one out keeps the classes' proportions.
std::vector<std::vector<int>> OnePerClass(const Labelling& labelling, std::span<const int> items) {
  std::vector<std::vector<int>> sets;
  std::vector<int> dealt(labelling.classes);
  for (const std::vector<int>& group : labelling.GroupsAmong(items)) {
    const int set = dealt[labelling.labels[items[group[0]]]]++;
    sets.resize(std::max(Size(sets), set + 1));
    for (const int i : group) sets[set].push_back(items[i]);
  }
  return sets;
}

// Each fold is scored under weights that the others chose, but by machines that lack only a few of
// its items, and so are nearly as good as the final one.
HeldOut ValidateChoice(const RidgeProblem& problem, const std::vector<float>& start, int steps,
                       std::vector<Split> folds, const Context& outer) {
  const Labelling& labelling = problem.training.labelling;
  HeldOut held_out{
      std::move(folds), {Matrix<float>(Size(labelling.labels), labelling.classes)}, 0, {}};
  for (int f = 0; f < Size(held_out.folds); ++f) {
    const Context context = outer.Within({"Cross-validating", f, Size(held_out.folds)});
    const auto& [train, test] = held_out.folds[f];
    const Ridge ridge(problem, ChooseWeights(problem, start, steps, train, context),
                      Iota(Size(labelling.labels)), context);
    const Matrix<float> scores = ridge.HeldOutScores(OnePerClass(labelling, test));
    for (const int item : test) std::ranges::copy(scores[item], held_out.scores[0][item].begin());
    held_out.chosen_without.push_back(0);
  }
  return held_out;
}

// The machines' weights and the items' sketches, over the vector of `encoder`.
void ExpandMachines(FloatView coefficients, const Encoder& encoder,
                    std::span<const CompactVectors* const> blocks, const Context& context,
                    Machines& machines) {
  const int n = coefficients.rows();
  Matrix<float> betas(coefficients.cols(), n);
  Transpose(coefficients, betas);
  Matrix<float>& biases = machines.tensors["biases"] = Matrix<float>(1, betas.rows());
  for (int c = 0; c < betas.rows(); ++c) biases(0, c) = kernels::Sum(betas[c]);

  Matrix<float>& weights = machines.tensors["weights"] =
      Matrix<float>(betas.rows(), encoder.vector_size());
  const std::vector<int> entries = SketchedEntries(weights.cols());
  machines.sketches.Resize(n, Size(entries));
  for (int b = 0, offset = 0; b < Size(blocks); offset += blocks[b++]->cols()) {
    const float scale = std::sqrt(encoder.blocks[b].weight);
    context.Within({"Training the classifier", b, Size(blocks)})
        .ForEachRange("", blocks[b]->cols(), CompactVectors::kRun, [&](int first, int size) {
          thread_local kernels::PaddedMatrix run;
          thread_local kernels::PaddedMatrix sums;
          run.Resize(n, size);
          sums.Resize(betas.rows(), size);
          blocks[b]->GetRun(0, first, run);
          kernels::Multiply(betas, run, sums);
          const int start = offset + first;
          for (int c = 0; c < betas.rows(); ++c)
            kernels::Scale(scale, sums[c], weights[c].subspan(start, size));
          for (auto entry = std::ranges::lower_bound(entries, start);
               entry != entries.end() && *entry < start + size; ++entry) {
            const auto column = static_cast<int>(entry - entries.begin());
            for (int i = 0; i < n; ++i)
              machines.sketches(i, column) = scale * run(i, *entry - start);
          }
        });
  }
}

}  // namespace

Machines ChooseBlocks(const Screened& items, const ClassifierTraining& training,
                      const Context& context, Encoder& encoder) {
  const AutoOptions options = AutoOptionsOf(encoder.config);
  SvmOptions svm = encoder.config.svm;
  if (svm.c == 0) svm.c = kDefaultCost;
  const std::vector<int> everything = Iota(Size(items.dataset.inputs));
  std::vector<Split> folds = training.Folds(svm);
  const Context choosing = context.Within({"Choosing blocks", 0, 1});

  // Many images choose on a sample, which the folds then do not test.
  const bool samples = Size(everything) > options.max_images;
  if (samples) {
    const std::vector<int> drawn = DrawGroups(training, options.max_images / 2);
    const Screened sample = items.Subset(Select(
        drawn,
        Random(training.seed, Stream::kSubset, 2).Subset(options.max_images / 2, Size(drawn))));
    const BlockVectors blocks(encoder, sample, false, context);
    const RidgeProblem problem{blocks.grams, svm, {Labelling(sample.dataset), training.seed}};
    Reweigh(ChooseWeights(problem, WeightsOf(encoder), options.steps, Iota(Size(sample.surveys)),
                          choosing),
            encoder);
    for (Split& fold : folds)
      std::erase_if(fold.test, [&](int item) { return std::ranges::binary_search(drawn, item); });
  }

  const BlockVectors blocks(encoder, items, samples, context);
  const RidgeProblem problem{blocks.grams, svm, training};
  const std::vector<float> start = samples ? std::vector{1.0F} : WeightsOf(encoder);
  const int steps = samples ? 0 : options.steps;
  const std::vector<float> weights = ChooseWeights(problem, start, steps, everything, choosing);
  const Ridge ridge(problem, weights, everything, choosing);

  Machines machines;
  machines.c = svm.c;
  machines.held_out = ValidateChoice(problem, start, steps, std::move(folds), context);
  std::vector<const CompactVectors*> kept;
  for (const int b : samples ? Iota(Size(blocks.vectors)) : Reweigh(weights, encoder))
    kept.push_back(&blocks.vectors[b]);
  ExpandMachines(ridge.coefficients(), encoder, kept, context, machines);
  return machines;
}

}  // namespace patchlex
