#include "support/support.h"

namespace patchlex::test {
namespace {

void ExpectToAddUp(const Model& model, const Input& input) {
  const Prediction prediction = model.Predict(input);
  for (int c = 0; c < Size(model.classes()); ++c) {
    const Explanation explanation = Explain(model, input, model.classes()[c]);
    double sum = explanation.bias;
    double size = 0;
    for (const Evidence& patch : explanation.patches) {
      sum += patch.value;
      size += std::abs(patch.value);
    }
    EXPECT_NEAR(sum, prediction.scores[c], 1e-4);
    EXPECT_LT(size, 50);  // Sums near zero have not blown up.
    const std::span<const float> heat = explanation.heat.values();
    if (heat.empty()) continue;
    EXPECT_NEAR(std::accumulate(heat.begin(), heat.end(), double{explanation.bias}),
                prediction.scores[c], 1e-4);
  }
}

void ExpectToAddUpUnder(const Options& options) {
  const TextureSet train(2, 3, 40);
  const Model model = Model::Train(train.dataset, options);
  ExpectToAddUp(model, ViewOf(TextureImage(0, 50, 47)));
  ExpectToAddUp(model, ViewOf(Matrix<float>(20, 31, 0.5F)));
}

class EveryExplainedCoder : public ::testing::TestWithParam<Choice> {};
INSTANTIATE_TEST_SUITE_P(, EveryExplainedCoder, ::testing::ValuesIn(Coders(true)), ChoiceName);

TEST_P(EveryExplainedCoder, PatchesAndBiasAddUpToTheScore) {
  if (GetParam().name == "auto")
    return ExpectToAddUpUnder(SmallAuto().Set("coder.steps=0").Set("image.min_side=56"));
  const Options options = SmallOptions(GetParam().name);
  ExpectToAddUpUnder(options);
  ExpectToAddUpUnder(Options(options)
                         .Set("pooling.method=sum")
                         .Set("pooling.power=0.5")
                         .Set("pooling.normalize_cells=true"));
}

TEST(Explain, AddsUpUnderEveryNormAndKernelAndForDescriptors) {
  for (const char* method : {"pooling.method=max", "pooling.method=sum"}) {
    for (const char* setting : {"pooling.norm=l1", "pooling.norm=none",
                                "pooling.level_weights=0,1,3", "sift.symmetry=mirror"})
      ExpectToAddUpUnder(SmallOptions("llc").Set(method).Set(setting));
    ExpectToAddUpUnder(SmallOptions("lsc").Set(method).Set("svm.kernel=intersection"));
  }
  const std::vector<Descriptors> items = {TextureSift(0), TextureSift(1), TextureSift(2)};
  const Model model =
      Model::Train({{"a", "b"}, {items[0].view(), items[1].view()}, {0, 1}}, SmallOptions("vlad"));
  ExpectToAddUp(model, items[2].view());
  EXPECT_ERROR(DataError, "no class 'c'", Explain(model, items[2].view(), "c"));
}

// Stripes, and perhaps a dark cross with its centre at (x, y).
Matrix<float> Surface(int seed, int x = -100, int y = -100) {
  Matrix<float> image = Uniform(80, 96, seed, 0.5F, 0.56F);
  for (int row = 0; row < 80; ++row) {
    for (int col = 0; col < 96; ++col) {
      const bool is_defect =
          std::abs(std::abs(row - y) - std::abs(col - x)) < 2 && std::abs(row - y) < 7;
      image(row, col) += is_defect ? -0.4F : 0.1F * std::sin(0.8F * static_cast<float>(col + seed));
    }
  }
  return image;
}

TEST(Explain, TheHeatLandsOnAPlantedDefect) {
  std::vector<Matrix<float>> images;
  Dataset dataset{{"good", "defect"}, {}, {}};
  Random random = Seeded(1);
  for (int i = 0; i < 20; ++i) {
    const int x = 12 + random.Below(72);
    images.push_back(i % 2 == 0 ? Surface(i) : Surface(i, x, 12 + random.Below(56)));
    dataset.inputs.emplace_back(ViewOf(images.back()));
    dataset.labels.push_back(i % 2);
  }
  for (const Options& options :
       {SmallAuto(),
        SmallOptions("llc").Set("pooling.pyramid=1x1").Set("sample.descriptors=3000")}) {
    const Model model = Model::Train(dataset, options);
    for (const auto& [x, y] :
         {std::pair(20, 60), {75, 18}}) {  // The mirror symmetry must not move the second.
      const Explanation explanation = Explain(model, ViewOf(Surface(99, x, y)));
      EXPECT_EQ(explanation.label, "defect");
      const std::span<const float> heat = explanation.heat.values();
      const auto hottest = static_cast<int>(std::ranges::max_element(heat) - heat.begin());
      EXPECT_LT(std::hypot(hottest % 96 - x, hottest / 96 - y), 10);
      const Evidence best = std::ranges::max(explanation.patches, {}, &Evidence::value);
      EXPECT_LT(std::hypot(best.x - static_cast<float>(x), best.y - static_cast<float>(y)),
                10 + best.size / 2);
    }
  }
}

TEST(LowRankFigure, JointCodesShareFewerWordsThanSparseOnes) {
  const TextureSet set(2, 2, 96);
  const Model model = Model::Train(
      set.dataset, SmallOptions("lrsc").Set("codebook.words=128").Set("sample.descriptors=1500"));
  const LowRankFigure figure = MakeLowRankFigure(model, set.dataset.inputs, {}, Context());
  EXPECT_EQ(figure.image_ranks.size(), 4);
  EXPECT_EQ(figure.region_ranks.size(), figure.region_sizes.size());
  EXPECT_LT(std::ranges::max(figure.region_ranks), std::ranges::min(figure.image_ranks));
  EXPECT_EQ(figure.lrsc.values.rows(), figure.descriptors.values.rows());
  EXPECT_LT(figure.lrsc.columns_used, figure.sparse.columns_used);
  EXPECT_THROW(MakeLowRankFigure(model, set.dataset.inputs, 10'000, Context()), OptionError);
}

}  // namespace
}  // namespace patchlex::test
