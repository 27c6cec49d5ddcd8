#include "dataset/splits.h"
#include "kernels/vector_ops.h"
#include "patchlex/evaluation.h"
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
  const auto members = GroupMembers(dataset.labels, labelling.classes);
  for (int c = 0; c < Size(members); ++c) {
    if (Size(members[c]) < plan.folds) {
      Fail<DataError>(
          "the class '{}' has {} images, too few for {} folds: add images, or use fewer folds",
          dataset.classes[c], members[c].size(), plan.folds);
    }
    const int groups = Size(labelling.GroupsAmong(members[c]));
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

double CalibrationError(std::span<const float> confidences, std::span<const int> predicted,
                        std::span<const int> labels) {
  std::array<float, 10> gaps = {};
  for (int i = 0; i < Size(labels); ++i) {
    const int bin = std::min(static_cast<int>(10 * confidences[i]), 9);
    gaps[bin] += confidences[i] - (predicted[i] == labels[i] ? 1.0F : 0.0F);
  }
  return kernels::AbsSum(gaps) / static_cast<double>(labels.size());
}

// Adds a score, and the time of testing, to each candidate's evaluation.
void AddSplit(std::span<const Config> configs, const Screened& train, const Screened& test,
              const Context& context, std::span<Evaluation> evaluations) {
  const TrainedPipelines trained = TrainPipelines(configs, train, context);
  const Dataset& dataset = test.dataset;
  const int classes = Size(dataset.classes);
  Matrix<int> predicted(Size(configs), Size(dataset.inputs));
  Matrix<float> confidences(predicted.rows(), predicted.cols());
  const std::vector<double> seconds =
      EncodeEach("Testing", trained.encoders, dataset.inputs, test.surveys, context,
                 [&](int item, const EncodingWorker& worker) {
                   std::vector<float> scores(classes);
                   for (int c = 0; c < predicted.rows(); ++c) {
                     const Classifier& classifier = trained.classifiers[c].classifier;
                     classifier.Score(worker.vector(c), scores);
                     confidences(c, item) = std::ranges::max(classifier.Probabilities(scores));
                     predicted(c, item) = BestClass(scores);
                   }
                 });
  for (int c = 0; c < Size(configs); ++c) {
    Score score{dataset.classes, Matrix<int>(classes, classes)};
    for (int item = 0; item < predicted.cols(); ++item)
      ++score.confusion(dataset.labels[item], predicted(c, item));
    evaluations[c].splits.push_back(std::move(score));
    evaluations[c].estimates.push_back(trained.classifiers[c].estimate);
    evaluations[c].calibration_errors.push_back(
        CalibrationError(confidences[c], predicted[c], dataset.labels));
    evaluations[c].seconds_per_item += seconds[c];
  }
}

}  // namespace

std::vector<Evaluation> Compare(const Screened& screened, std::span<const Options> candidates,
                                const SplitPlan& plan, const Context& context) {
  if (candidates.empty()) Fail<OptionError>("there is nothing to compare");
  const std::vector<Config> configs(candidates.begin(), candidates.end());
  const std::vector<Split> splits = MakeSplits(screened.dataset, plan);
  std::vector<Evaluation> evaluations(candidates.size());
  double trained = 0;
  double tested = 0;
  for (int i = 0; i < Size(splits); ++i) {
    AddSplit(configs, screened.Subset(splits[i].train), screened.Subset(splits[i].test),
             context.WithPrefix(fmt::format("Split {} of {}: ", i + 1, splits.size())),
             evaluations);
    for (Evaluation& evaluation : evaluations) evaluation.training_items.push_back(splits[i].train);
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
  return Compare(Screen(dataset, candidates, {.will_be_split = true}, context), candidates, plan,
                 context);
}

Evaluation Evaluate(const Dataset& dataset, const Options& options, const SplitPlan& plan,
                    const Context& context) {
  return std::move(Compare(dataset, {&options, 1}, plan, context)[0]);
}

}  // namespace patchlex
