#include "pipeline/safetensors.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

void ExpectRepeatableAndSavable(const Options& options) {
  const TextureSet train(3, 4, 40);
  const TextureSet test(3, 2, 48, 100);
  const Model model = Model::Train(train.dataset, options, Context(2));
  EXPECT_EQ(Model::Train(train.dataset, options, Context(1)).ToBytes(), model.ToBytes());

  const TemporaryFolder folder;
  model.Save(folder.path() / "model.plx");
  const Model loaded = Model::Load(folder.path() / "model.plx");
  EXPECT_EQ(loaded.ToBytes(), model.ToBytes());
  EXPECT_EQ(loaded.Scores(test.dataset.inputs, Context(1)),
            model.Scores(test.dataset.inputs, Context(2)));
}

class ModelOfCoder : public ::testing::TestWithParam<Choice> {};
class ModelOfPreset : public ::testing::TestWithParam<Choice> {};

TEST_P(ModelOfCoder, IsTheSameOnAnyThreadsAndAfterLoading) {
  ExpectRepeatableAndSavable(SmallOptions(GetParam().name));
}

TEST_P(ModelOfPreset, IsTheSameOnAnyThreadsAndAfterLoading) {
  ExpectRepeatableAndSavable(Options(GetParam().name)
                                 .Set("codebook.words=20")
                                 .Set("sample.descriptors=2000")
                                 .Set("image.min_side=0"));
}

TEST_P(ModelOfCoder, TellsUnseenTexturesApart) {
  const Options options = SmallOptions(GetParam().name)
                              .Set("codebook.words=64")
                              .Set("sample.descriptors=3000")
                              .Set("pooling.pyramid=1")
                              .Set("pooling.method=sum")
                              .Set("sift.bin_sizes=3")
                              .Set("sift.step=5");
  TextureSet train(3, 10, 96);
  TextureSet test(3, 10, 96, 100);
  EXPECT_GE(Model::Train(train.dataset, options).Test(test.dataset).BalancedAccuracy(), 0.7);
}

INSTANTIATE_TEST_SUITE_P(Table, ModelOfCoder, ::testing::ValuesIn(Coders()), ChoiceName);
INSTANTIATE_TEST_SUITE_P(Table, ModelOfPreset, ::testing::ValuesIn(Presets()), ChoiceName);

TEST(Model, TakesTheCallersDescriptors) {
  std::vector<Matrix<float>> items;
  Dataset dataset{{"low", "high"}, {}, {}};
  for (int i = 0; i < 8; ++i) {
    items.push_back(Uniform(20 + i, 5, i, 0, i % 2 == 0 ? 1 : 2));
    dataset.inputs.emplace_back(DescriptorView{items.back()});
    dataset.labels.push_back(i % 2);
  }
  const Model model = Model::FromBytes(
      Model::Train(dataset, SmallOptions("lrsc").Set("pooling.pyramid=1")).ToBytes());
  EXPECT_EQ(model.Predict(DescriptorView{Uniform(30, 5, 99, 0, 2)}).label, "high");
  EXPECT_ERROR(DataError, "trained on descriptors", model.Predict(ViewOf(TextureImage(0, 0, 20))));
  EXPECT_ERROR(DataError, "6 values each", model.Predict(DescriptorView{Uniform(30, 6, 99)}));
}

TEST(Model, TrainingListsEveryBadInputAndPredictingCarriesOn) {
  TextureSet set(2, 3, 40);
  const Model model = Model::Train(set.dataset, SmallOptions("llc"));
  const Matrix<float> tiny(5, 5);
  set.dataset.inputs[1] = "absent.png";
  set.dataset.inputs[4] = ViewOf(tiny);
  EXPECT_ERROR(FileError, "absent.png: No such file or directory\n  input 4: too small",
               Model::Train(set.dataset));

  std::vector<int> failed;
  EXPECT_EQ(model
                .Test(set.dataset, Context(),
                      [&](const Outcome& outcome) { failed.push_back(outcome.item); })
                .Count(),
            4);
  EXPECT_THAT(failed, ::testing::ElementsAre(1, 4));
  set.dataset.classes[1] = "new";
  EXPECT_ERROR(DataError, "no class 'new'", model.Test(set.dataset));
}

TEST(Model, CodesThatAreAllZeroAreRefused) {
  EXPECT_ERROR(
      DataError, "coder.lambda2",
      Model::Train(TextureSet(2, 2, 40).dataset, SmallOptions("lrsc").Set("coder.lambda2=2")));
}

std::string TinyModel(const std::string& coder) {
  const Options options =
      SmallOptions(coder).Set("codebook.words=16").Set("descriptor.pca=2").Set("pooling.pyramid=1");
  return Model::Train(TextureSet(2, 2, 30).dataset, options).ToBytes();
}

TEST(ModelFile, EveryTruncationAndFlippedByteIsRefused) {
  const std::string bytes = TinyModel("llc");
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    EXPECT_THROW(Model::FromBytes(bytes.substr(0, i)), FileError) << i;
    std::string flipped = bytes;
    flipped[i] = static_cast<char>(flipped[i] ^ (1 << i % 8));
    EXPECT_THROW(Model::FromBytes(flipped), FileError) << i;
  }
}

std::string Rewrite(const Metadata& metadata, const Tensors& tensors) {
  return WriteSafetensors(metadata, {tensors.begin(), tensors.end()});
}

TEST(ModelFile, ANewerVersionIsRefusedByName) {
  const std::string bytes = TinyModel("llc");
  Metadata metadata = ReadMetadata(bytes);
  metadata["format_version"] = "2";
  EXPECT_ERROR(FileError, "format version 2",
               Model::FromBytes(Rewrite(metadata, ReadTensors(bytes))));
}

TEST(ModelFile, ACountThatIsNoIntIsRefused) {
  const std::string bytes = TinyModel("llc");
  for (const std::string count : {"1e72", "4294967300", "-1", "2.5"}) {
    Metadata metadata = ReadMetadata(bytes);
    metadata["training"] = R"({"c": 1, "estimate": null, "folds": 2, "items": )" + count + "}";
    EXPECT_ERROR(FileError, "counts", Model::FromBytes(Rewrite(metadata, ReadTensors(bytes))));
  }
}

TEST_P(ModelOfCoder, ATensorOfTheWrongShapeIsRefusedDespiteAGoodChecksum) {
  const std::string bytes = TinyModel(GetParam().name);
  const Tensors tensors = ReadTensors(bytes);
  for (const auto& [name, tensor] : tensors) {
    Tensors changed = tensors;
    changed[name] = Matrix<float>(tensor.rows() + 1, tensor.cols() + 1, 1);
    EXPECT_THROW(Model::FromBytes(Rewrite(ReadMetadata(bytes), changed)), FileError) << name;
    changed.erase(name);
    EXPECT_THROW(Model::FromBytes(Rewrite(ReadMetadata(bytes), changed)), FileError) << name;
  }
}

}  // namespace
}  // namespace patchlex::test
