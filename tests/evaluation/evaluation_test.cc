#include "dataset/splits.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

const SplitPlan kPlan{.train_per_class = 4, .splits = 2, .seed = 5};

TEST(Evaluate, EqualsTrainingOnTheSplitAloneAndTesting) {
  const TextureSet set(3, 12, 40);
  const Evaluation evaluation = Evaluate(set.dataset, SmallOptions("llc"), kPlan);
  for (int i = 0; i < kPlan.splits; ++i) {
    const Split split = RandomSplit(set.dataset, 4, 0, Random(kPlan.seed, Stream::kSplits, i));
    const Model model = Model::Train(set.dataset.Subset(split.train), SmallOptions("llc"));
    EXPECT_EQ(evaluation.splits[i].confusion, model.Test(set.dataset.Subset(split.test)).confusion);
    EXPECT_EQ(evaluation.estimates[i].value().low, model.summary().estimate.value().low);
    std::map<int, double> gaps;
    for (const int item : split.test) {
      const Prediction prediction = model.Predict(set.dataset.inputs[item]);
      const int best = prediction.Top(1)[0];
      const double p = prediction.probabilities[best];
      gaps[static_cast<int>(9.9999 * p)] += (p - (best == set.dataset.labels[item] ? 1 : 0)) / 24;
    }
    double error = 0;
    for (const auto& [bin, gap] : gaps) error += std::abs(gap);
    EXPECT_NEAR(evaluation.calibration_errors[i], error, 1e-5);
  }
  EXPECT_EQ(evaluation.test_to_train_ratio, 2);
}

TEST(Compare, SharesStagesWithoutChangingAnyResult) {
  const TextureSet set(3, 12, 40);
  std::vector<Options> candidates = {SmallOptions("lrsc"), SmallOptions("llc"),
                                     SmallOptions("hard").Set("sift.step=5"), SmallAuto()};
  for (const char* setting : {"regions.size=10", "coder.lambda2=0.05", "pooling.pyramid=1",
                              "svm.c=0.01", "descriptor.pca=8", "refinement.iterations=9"}) {
    candidates.push_back(SmallOptions("lrsc").Set(setting));
  }
  std::map<std::string, int> runs;
  std::string last;
  const Context context(1, [&](const Progress& progress) {
    if (progress.stage != last) ++runs[last = progress.stage];
  });
  const std::vector<Evaluation> together = Compare(set.dataset, candidates, kPlan, context);
  EXPECT_EQ(runs["Split 1 of 2: Sampling descriptors"], 2);
  EXPECT_EQ(runs["Split 1 of 2: Learning the codebook"], 3);
  for (int c = 0; c < Size(candidates); ++c) {
    const Evaluation alone = Evaluate(set.dataset, candidates[c], kPlan);
    for (int i = 0; i < kPlan.splits; ++i)
      EXPECT_EQ(together[c].splits[i].confusion, alone.splits[i].confusion) << c;
  }
}

Evaluation WithPercentages(const std::vector<int>& percentages) {
  Evaluation evaluation{.splits = {}, .test_to_train_ratio = 0.5};
  for (const int right : percentages) {
    Score& score = evaluation.splits.emplace_back(Score{{"a", "b"}, Matrix<int>(2, 2)});
    score.confusion(0, 0) = right;
    score.confusion(0, 1) = 100 - right;
  }
  return evaluation;
}

TEST(PairedDifference, WidensTheIntervalForOverlap) {
  const Difference difference =
      PairedDifference(WithPercentages({81, 72, 63}), WithPercentages({80, 70, 60}));
  EXPECT_NEAR(difference.mean, 0.02, 1e-12);
  EXPECT_NEAR(difference.margin.value(), 4.3027 * 0.01 * std::sqrt(1.0 / 3 + 0.5), 1e-5);
  EXPECT_FALSE(PairedDifference(WithPercentages({81}), WithPercentages({80})).margin);
}

TEST(Recipe, CrossesCodersAndSweeps) {
  const Recipe recipe{.coders = {"hard", "lrsc"},
                      .settings = {"coder.lambda2=0.3"},
                      .sweeps = {"coder.lambda1=0,0.5", "sift.bin_sizes=[4,8]"}};
  const std::vector<Candidate> candidates = recipe.Candidates();
  ASSERT_EQ(candidates.size(), 3);
  EXPECT_EQ(candidates[0].name, "hard sift.bin_sizes=4,8");
  EXPECT_EQ(candidates[2].name, "lrsc coder.lambda1=0.5 sift.bin_sizes=4,8");
  EXPECT_EQ(candidates[2].options.ToJson(), PlainOptions()
                                                .Set("coder.lambda1=0.5")
                                                .Set("coder.lambda2=0.3")
                                                .Set("sift.bin_sizes=4,8")
                                                .ToJson());
  EXPECT_ERROR(OptionError, "coder.gamma", (Recipe{.sweeps = {"coder.gamma=1,2"}}.Candidates()));
}

TEST(Protocol, LeavesOutItsClassesAndChecksTheRest) {
  Dataset dataset{std::vector<std::string>(15, "scene"), std::vector<Input>(15), Iota(15)};
  dataset.classes[2] = "Industrial";
  dataset.classes[9] = "store";
  EXPECT_EQ(FindProtocol("scene-13").Select(dataset).labels, Iota(13));
  EXPECT_ERROR(DataError, "has 8 classes", FindProtocol("uiuc-sport").Select(dataset));
}

}  // namespace
}  // namespace patchlex::test
