#include "evaluation/compare.h"

#include "dataset/splits.h"
#include "kernels/vector_ops.h"
#include "pipeline/budget.h"
#include "pipeline/training.h"

namespace patchlex {
namespace {

std::vector<Split> MakeSplits(const Dataset& dataset, const SplitPlan& plan) {
  if (plan.train_per_class < 0 || plan.test_per_class < 0 || plan.splits < 1 || plan.folds < 2) {
    Fail<OptionError>(
        "a split plan needs at least 1 split, at least 2 folds, and no negative counts");
  }
  std::vector<Split> splits;
  if (plan.train_per_class > 0) {
    for (int i = 0; i < plan.splits; ++i) {
      splits.push_back(RandomSplit(dataset, plan.train_per_class, plan.test_per_class,
                                   Random(plan.seed, Stream::kSplits, i)));
    }
    return splits;
  }
  const Labelling labelling(dataset);
  const std::vector<int> sizes = labelling.ClassSizes();
  const std::vector<int> counts = labelling.GroupCounts();
  for (int c = 0; c < Size(sizes); ++c) {
    if (sizes[c] < plan.folds) {
      Fail<DataError>(
          "the class '{}' has {} images, too few for {} folds: add images, or use fewer folds",
          dataset.classes[c], sizes[c], plan.folds);
    }
    const int groups = counts[c];
    if (groups < 2) FailAsUnsplittable(dataset.classes[c]);
    if (groups < plan.folds) {
      Fail<DataError>(
          "the class '{0}' has {1} groups or distinct pictures, too few for {2} folds: use {1} "
          "folds",
          dataset.classes[c], groups, plan.folds);
    }
  }
  return StratifiedFolds(labelling, plan.folds, Random(plan.seed, Stream::kSplits));
}

double CalibrationError(std::span<const Verdict> verdicts) {
  std::array<float, 10> gaps = {};
  for (const Verdict& verdict : verdicts) {
    const int bin = std::min(static_cast<int>(10 * verdict.confidence), 9);
    gaps[bin] += verdict.confidence - (verdict.is_right() ? 1.0F : 0.0F);
  }
  return kernels::AbsSum(gaps) / static_cast<double>(verdicts.size());
}

// Adds a score, and the time of testing, to each candidate's evaluation.
void AddSplit(std::span<const Config> configs, const Screened& screened, const Split& split,
              const Context& context, const SplitObserver& observer,
              std::span<Evaluation> evaluations) {
  const Dataset& dataset = screened.dataset;
  TrainedPipelines trained =
      TrainPipelines(configs, screened.Subset(split.train), context,
                     {.detail = observer ? Detail::kCurve : Detail::kEstimate});
  const std::vector<Item> all = ItemsOf(dataset.inputs, screened.surveys);
  std::vector verdicts(configs.size(), std::vector<Verdict>(split.test.size()));
  Matrix<double> seconds(Size(configs), Size(split.test));
  WorkerPool workers(trained.encoders, context.threads());
  context.ForEach("Testing", Size(split.test), [&](int i, int number) {
    EncodingWorker& worker = workers[number];
    ThrowIf(worker.Encode(all[split.test[i]]));
    std::vector<float> scores(dataset.classes.size());
    for (int c = 0; c < Size(configs); ++c) {
      const Classifier& classifier = trained.classifiers[c].classifier;
      classifier.Score(worker.vector(c), scores);
      verdicts[c][i] = {split.test[i], dataset.labels[split.test[i]],
                        classifier.Probabilities(scores), BestClass(scores)};
      for (const auto& [stage, time] : worker.Seconds(c)) seconds(c, i) += time;
    }
  });
  for (int c = 0; c < Size(configs); ++c) {
    evaluations[c].splits.push_back(ScoreOf(verdicts[c], dataset.classes, dataset.groups));
    evaluations[c].training_items.push_back(split.train);
    evaluations[c].estimates.push_back(trained.classifiers[c].summary.estimate);
    evaluations[c].calibration_errors.push_back(CalibrationError(verdicts[c]));
    evaluations[c].seconds_per_item += std::reduce(seconds[c].begin(), seconds[c].end());
    if (observer) observer(c, trained.TakeModel(c, dataset), verdicts[c]);
  }
}

}  // namespace

std::vector<Evaluation> Compare(const Screened& screened, std::span<const Options> candidates,
                                const SplitPlan& plan, const Context& context) {
  return Compare(screened, candidates, plan, context, {});
}

std::vector<Evaluation> Compare(const Screened& screened, std::span<const Options> candidates,
                                const SplitPlan& plan, const Context& outer,
                                const SplitObserver& observer) {
  if (candidates.empty()) Fail<OptionError>("there is nothing to compare");
  const std::vector<Config> configs(candidates.begin(), candidates.end());
  const std::vector<Split> splits = MakeSplits(screened.dataset, plan);
  const std::vector<Item> all = ItemsOf(screened.dataset.inputs, screened.surveys);
  const Budget budget(configs, Select(all, splits[0].train), Size(screened.dataset.classes), outer);
  budget.Announce(Size(splits));
  std::vector<Evaluation> evaluations(candidates.size());
  double trained = 0;
  double tested = 0;
  for (int i = 0; i < Size(splits); ++i) {
    AddSplit(configs, screened, splits[i],
             budget.context().WithPrefix(fmt::format("Split {} of {}: ", i + 1, splits.size())),
             observer, evaluations);
    trained += Size(splits[i].train);
    tested += Size(splits[i].test);
  }
  for (Evaluation& evaluation : evaluations) {
    evaluation.seconds_per_item /= tested;
    evaluation.test_to_train_ratio = tested / trained;
  }
  return evaluations;
}

std::vector<Evaluation> Compare(const Dataset& dataset, std::span<const Options> candidates,
                                const SplitPlan& plan, const Context& context) {
  return Compare(Screen(dataset, candidates, {.plans_training = false}, context), candidates, plan,
                 context);
}

Evaluation Evaluate(const Dataset& dataset, const Options& options, const SplitPlan& plan,
                    const Context& context) {
  return std::move(Compare(dataset, {&options, 1}, plan, context)[0]);
}

}  // namespace patchlex
