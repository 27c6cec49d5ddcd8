#include "image/image.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Screened ScreenPlainly(const Dataset& dataset, const ScreeningRules& rules = {}) {
  return Screen(dataset, std::array{PlainOptions()}, rules);
}

TEST(Screen, FindsCopiesThatAreSavedAgainOrResized) {
  TextureSet set(2, 4, 128);
  const TemporaryFolder folder;
  std::vector<std::uint8_t> bytes;
  for (const float value : set.images[0].values())
    bytes.push_back(static_cast<std::uint8_t>(std::lround(255 * value)));
  WriteImage({bytes.data(), SampleType::kUint8, 128, 128}, folder.path() / "copy.jpg");
  const Matrix<float> small =
      LoadImage(set.dataset.inputs[1], PlainOptions().Set("image.max_side=90"));
  set.dataset.inputs[2] = folder.path() / "copy.jpg";
  set.dataset.inputs[5] = ViewOf(small);
  set.dataset.inputs[7] = set.dataset.inputs[6];
  set.dataset.groups = {0, 1, 2, 2, 4, 5, 6, 7};

  const Screened screened = ScreenPlainly(set.dataset);
  EXPECT_THAT(screened.duplicates,
              ElementsAre(ElementsAre(0, 2), ElementsAre(1, 5), ElementsAre(6, 7)));
  const std::vector<int>& groups = screened.dataset.groups;
  EXPECT_EQ(groups[0], groups[3]);
  EXPECT_EQ(std::set(groups.begin(), groups.end()).size(), 4);
  EXPECT_THAT(screened.remarks,
              ::testing::IsSupersetOf(
                  {HasSubstr("3 duplicate"), HasSubstr("conflicting labels: input 6")}));
  EXPECT_EQ(ScreenPlainly(set.dataset, {.keep_duplicates = true}).dataset.groups,
            set.dataset.groups);
}

TEST(Screen, TellsPhotographsOfOneObjectFromCopies) {
  TextureSet set(2, 3, 96);
  for (int i = 0; i < 6; ++i) {
    const Matrix<float> noise = Uniform(96, 96, i < 4 ? i : 0, -0.03F, 0.03F);
    for (int p = 0; p < 96 * 96; ++p) {
      const int x = p % 96;
      const int y = p / 96;
      const bool is_defect = i >= 4 && x / 4 == 6 + i && y / 4 == 10;  // On the noise of image 0.
      set.images[i](y, x) = (x > 12 && y > 20 && !is_defect ? 0.7F : 0.3F) + noise(y, x);
    }
  }
  EXPECT_THAT(ScreenPlainly(set.dataset).duplicates, ::testing::IsEmpty());
}

TEST(Screen, SkipsBadInputsOnRequestButNotAWholeClass) {
  TextureSet set(2, 2, 40);
  set.dataset.inputs[1] = "absent.png";
  const Screened screened = ScreenPlainly(set.dataset, {.skip_unreadable = true});
  EXPECT_THAT(screened.dataset.labels, ElementsAre(0, 0, 1));
  EXPECT_THAT(screened.unreadable, ElementsAre(HasSubstr("absent.png")));
  EXPECT_THAT(screened.remarks,
              ElementsAre(HasSubstr("only 2 images"), HasSubstr("only 1 image,")));
  set.dataset.inputs[3] = "absent.png";
  EXPECT_ERROR(FileError, "with none", ScreenPlainly(set.dataset, {.skip_unreadable = true}));
}

TEST(Screen, RefusesTooManyImagesOrClassesBeforeReadingAny) {
  Dataset dataset{{"a", "b"}, std::vector<Input>(20'001, "absent.png"), std::vector<int>(20'001)};
  dataset.labels[0] = 1;
  EXPECT_ERROR(OptionError, "raise --memory",
               Model::Train(dataset, Options(), Context({.memory = 100 << 20})));
  dataset.classes.resize(10'001);
  EXPECT_ERROR(DataError, "the limit is 10000", Model::Train(dataset));
}

TEST(Train, TakesTheWhiteLevelOnceFromTheTrainingImages) {
  const TextureSet set(2, 4, 40);
  const Model plain = Model::Train(set.dataset, SmallOptions("hard"));
  EXPECT_EQ(ToText(plain.options().Get("image.white_level")), "0");
  for (const int white : {1023, 4095, 65535}) {
    Dataset deep = set.dataset;
    std::vector<std::vector<std::uint16_t>> samples(8);
    for (int i = 0; i < 8; ++i) {
      for (const float value : set.images[i].values())
        samples[i].push_back(
            static_cast<std::uint16_t>(std::lround(value * static_cast<float>(white))));
      deep.inputs[i] = PixelView{samples[i].data(), SampleType::kUint16, 40, 40};
    }
    samples[7][9] = 65535;  // A hot pixel.
    const Model model = Model::FromBytes(Model::Train(deep, SmallOptions("hard")).ToBytes());
    EXPECT_EQ(std::get<double>(model.options().Get("image.white_level")), white % 65535);
    EXPECT_LT(
        MaxDifference(LoadImage(deep.inputs[0], model.options()).values(), set.images[0].values()),
        1e-3);
    if (white < 65535) {
      EXPECT_ERROR(DataError, "white is taken as", model.Predict(set.dataset.inputs[0]));
    }
  }
}

TEST(Train, CopiesDoNotFlatterTheEstimate) {
  TextureSet set(2, 30, 40);
  for (int i = 0; i < 60; ++i) {
    set.images[i] = Uniform(40, 40, i % 20, 0, 1);
    set.dataset.inputs[i] = ViewOf(set.images[i]);
  }
  const Options options = SmallOptions("llc");
  EXPECT_LT(Model::Train(set.dataset, options).summary().estimate.value().value, 0.75);
  const Screened leaky = ScreenPlainly(set.dataset, {.keep_duplicates = true});
  EXPECT_GT(Model::Train(leaky, options).summary().estimate.value().value, 0.9);
}

TEST(Screen, ADefectOnABusySurfaceIsNotACopy) {
  TextureSet set(2, 1, 96);
  set.images[1] = set.images[0] = Uniform(96, 96, 1, 0.2F, 1);
  for (int p = 0; p < 16; ++p) set.images[1](40 + p / 4, 40 + p % 4) -= 0.12F;
  set.dataset.inputs = {ViewOf(set.images[0]), ViewOf(set.images[1])};
  EXPECT_THAT(ScreenPlainly(set.dataset).duplicates, ::testing::IsEmpty());
}

TEST(Screen, BlankFramesDoNotJoinGroups) {
  TextureSet set(2, 4, 40);
  set.images[0].Fill(0);
  set.images[4].Fill(0);
  set.dataset.groups = {0, 0, 0, 0, 1, 1, 1, 1};
  const std::vector<int> groups = ScreenPlainly(set.dataset).dataset.groups;
  EXPECT_NE(groups[0], groups[4]);
}

}  // namespace
}  // namespace patchlex::test
