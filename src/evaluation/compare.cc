#include <numeric>

#include "dataset/splits.h"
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
  const auto members = GroupMembers(dataset.labels, Size(dataset.classes));
  for (int c = 0; c < Size(members); ++c) {
    if (Size(members[c]) < plan.folds) {
      Fail<DataError>(
          "the class '{}' has {} images, too few for {} folds: add images, or use fewer folds",
          dataset.classes[c], members[c].size(), plan.folds);
    }
  }
  return StratifiedFolds(dataset.labels, Size(members), plan.folds,
                         Random(plan.seed, Stream::kSplits));
}

// The candidates, and their distinct encoders in the order that shares the most work.
class Comparison {
 public:
  explicit Comparison(std::span<const Options> candidates)
      : configs_(candidates.begin(), candidates.end()), evaluations_(candidates.size()) {
    const auto key = [](const Config& config) { return config.Key(Stage::kPooling); };
    distinct_ = configs_;
    std::ranges::stable_sort(distinct_, {}, key);
    const auto is_same = [&](const Config& a, const Config& b) { return key(a) == key(b); };
    distinct_.erase(std::unique(distinct_.begin(), distinct_.end(), is_same), distinct_.end());
    for (const Config& config : configs_) {
      encoder_of_.push_back(
          static_cast<int>(std::ranges::find(distinct_, key(config), key) - distinct_.begin()));
    }
  }

  void AddSplit(const Dataset& train, const Dataset& test, const Context& context) {
    const std::vector<Encoder> encoders = LearnEncoders(distinct_, train.inputs, context);
    Test(encoders, TrainClassifiers(encoders, train, context), test, context);
    trained_ += Size(train.inputs);
    tested_ += Size(test.inputs);
  }

  std::vector<Evaluation> Finish() {
    for (Evaluation& evaluation : evaluations_) {
      evaluation.seconds_per_item /= tested_;
      evaluation.test_to_train_ratio = tested_ / trained_;
    }
    return std::move(evaluations_);
  }

 private:
  std::vector<Classifier> TrainClassifiers(std::span<const Encoder> encoders, const Dataset& train,
                                           const Context& context) const {
    const std::vector<Matrix<float>> vectors = EncodeInputs(encoders, train.inputs, context);
    std::vector<Classifier> classifiers;
    for (int c = 0; c < Size(configs_); ++c) {
      const ClassifierTraining training{vectors[encoder_of_[c]], train.labels, Size(train.classes),
                                        configs_[c].sample.seed, false};
      classifiers.push_back(TrainClassifier(configs_[c].svm, training, context).classifier);
    }
    return classifiers;
  }

  void Test(std::span<const Encoder> encoders, std::span<const Classifier> classifiers,
            const Dataset& test, const Context& context) {
    const int classes = Size(test.classes);
    std::vector<EncodingWorker> workers(context.threads());
    Matrix<int> predicted(Size(configs_), Size(test.inputs));
    context.ForEach("Testing", Size(test.inputs), [&](int item, int worker) {
      std::vector<std::vector<float>> vectors;
      for (const Encoder& encoder : encoders) vectors.emplace_back(encoder.vector_size());
      const std::vector<std::span<float>> views(vectors.begin(), vectors.end());
      ThrowIf(workers[worker].Encode(encoders, test.inputs[item], -1, views));
      std::vector<float> scores(classes);
      for (int c = 0; c < Size(configs_); ++c) {
        classifiers[c].Score(vectors[encoder_of_[c]], scores);
        predicted(c, item) = BestClass(scores);
      }
    });
    for (int c = 0; c < Size(configs_); ++c) {
      Score score{test.classes, Matrix<int>(classes, classes)};
      for (int item = 0; item < predicted.cols(); ++item)
        ++score.confusion(test.labels[item], predicted(c, item));
      evaluations_[c].splits.push_back(std::move(score));
      for (const EncodingWorker& worker : workers) {
        if (!worker.seconds().empty())
          evaluations_[c].seconds_per_item += worker.seconds()[encoder_of_[c]];
      }
    }
  }

  std::vector<Config> configs_;
  std::vector<Config> distinct_;
  std::vector<int> encoder_of_;
  std::vector<Evaluation> evaluations_;
  double trained_ = 0;
  double tested_ = 0;
};

}  // namespace

std::vector<Evaluation> Compare(const Dataset& dataset, std::span<const Options> candidates,
                                const SplitPlan& plan, const Context& context) {
  if (candidates.empty()) Fail<OptionError>("there is nothing to compare");
  CheckTrainable(dataset);
  Comparison comparison(candidates);
  const std::vector<Split> splits = MakeSplits(dataset, plan);
  for (int i = 0; i < Size(splits); ++i) {
    comparison.AddSplit(dataset.Subset(splits[i].train), dataset.Subset(splits[i].test),
                        context.WithPrefix(fmt::format("Split {} of {}: ", i + 1, splits.size())));
  }
  return comparison.Finish();
}

Evaluation Evaluate(const Dataset& dataset, const Options& options, const SplitPlan& plan,
                    const Context& context) {
  return std::move(Compare(dataset, {&options, 1}, plan, context)[0]);
}

}  // namespace patchlex
