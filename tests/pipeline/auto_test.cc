#include "support/support.h"

namespace patchlex::test {
namespace {

// Noise whose class shows in its tint alone, at equal luma.
struct TintedSet {
  TintedSet(const std::vector<int>& sizes, int seed, float tint) {
    dataset.classes = {"red", "blue"};
    for (int label = 0; label < 2; ++label) {
      for (int i = 0; i < sizes[label]; ++i) {
        Matrix<float>& image =
            images.emplace_back(Uniform(24, 72, seed + Size(images), 0.3F, 0.7F));
        const float shift =
            (label == 0 ? tint : -tint) + Uniform(1, 1, -seed - Size(images))(0, 0) / 50;
        for (int p = 0; p < Size(image.values()); p += 3) {
          image.data()[p] += shift;
          image.data()[p + 1] -= shift * 0.299F / 0.587F;
        }
        dataset.inputs.emplace_back(PixelView{image.data(), SampleType::kFloat32, 24, 24, 3});
        dataset.labels.push_back(label);
      }
    }
  }
  std::vector<Matrix<float>> images;
  Dataset dataset;
};

TEST(Auto, KeepsWhatTellsAndDropsTheRest) {
  for (const char* setting : {"coder.max_images=4000", "coder.max_images=119"}) {
    const Model model =
        Model::Train(TintedSet({60, 60}, 0, 0.03F).dataset, SmallAuto().Set(setting));
    double colour = 0;  // A ninth, before validation.
    for (const BlockInfo& block : model.blocks())
      colour += ToText(block.options.Get("sift.content")) == "colour" ? block.weight : 0;
    EXPECT_GT(colour, 0.25);
    EXPECT_LT(model.blocks().size(), 8);
    EXPECT_GT(model.summary().estimate.value().value, 0.9);
    EXPECT_GT(model.Test(TintedSet({20, 20}, 1000, 0.03F).dataset).BalancedAccuracy(), 0.9);
  }
}

TEST(Auto, TheEstimateDoesNotProfitFromTheChoice) {
  double sum = 0;
  for (int seed = 0; seed < 8; ++seed) {
    const TintedSet set({15, 15}, 100 * seed, 0);
    sum += Model::Train(set.dataset, SmallAuto().Set("coder.steps=20"))
               .summary()
               .estimate.value()
               .value;
  }
  EXPECT_NEAR(sum / 8, 0.5, 0.08);
}

TEST(Auto, ASmallClassIsNotStarved) {
  const TintedSet train({8, 120}, 0, 0.025F);
  const TintedSet test({40, 40}, 1000, 0.025F);
  const auto recall = [&](bool balanced) {
    return Model::Train(train.dataset, SmallAuto().Set("svm.balanced", balanced))
        .Test(test.dataset)
        .Recall(0);
  };
  EXPECT_GT(recall(true), std::max(0.7, recall(false)));
}

TEST(Auto, FlagsStrangersAndTakesFlatAndThinImages) {
  const TextureSet train(2, 12, 48);
  const Model model = Model::Train(train.dataset, SmallAuto());
  const TextureSet test(2, 10, 48, 100);
  EXPECT_LE(std::ranges::count_if(model.Predict(test.dataset.inputs), &Prediction::is_novel), 2);
  for (const Matrix<float>& image :
       {Matrix<float>(48, 48, 1), Matrix<float>(48, 48), Uniform(8, 200, 1, 0, 1)}) {
    const Prediction prediction = model.Predict(ViewOf(image));
    EXPECT_TRUE(prediction.is_novel()) << prediction.novelty;
    EXPECT_NEAR(prediction.probabilities[0] + prediction.probabilities[1], 1, 1e-5);
  }
  EXPECT_ERROR(DataError, "too small", model.Predict(ViewOf(Matrix<float>(6, 6))));
}

TEST(Auto, FoldsOfATinySetDoNotCountAgainstTheHeldOutClass) {
  for (const Options& options : {SmallAuto(), SmallOptions("llc")}) {
    double sum = 0;
    for (int seed = 0; seed < 12; ++seed)
      sum += Model::Train(TintedSet({3, 3}, 100 * seed, 0).dataset, options)
                 .summary()
                 .estimate.value()
                 .value;
    EXPECT_NEAR(sum / 12, 0.5, 0.2);
  }
}

TEST(Auto, FastTellsLeftFromRight) {
  const auto ramps = [](TextureSet& set) {
    for (int i = 0; i < Size(set.images); ++i) {
      const Matrix<float> noise = Uniform(40, 40, i + Size(set.images), 0, 0.1F);
      for (int p = 0; p < 1600; ++p)
        set.images[i].data()[p] =
            noise.data()[p] + static_cast<float>(i % 2 == 0 ? p % 10 : 9 - p % 10) / 12;
    }
    return set.dataset;
  };
  TextureSet train(2, 6, 40);
  TextureSet test(2, 20, 40);
  const Options options = Options("fast").Set("codebook.words=4").Set("sample.descriptors=600");
  EXPECT_EQ(Model::Train(ramps(train), options).Test(ramps(test)).BalancedAccuracy(), 1);
}

}  // namespace
}  // namespace patchlex::test
