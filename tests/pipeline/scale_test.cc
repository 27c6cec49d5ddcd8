#include <fstream>

#include "image/image.h"
#include "pipeline/budget.h"
#include "support/support.h"
#include "textures.h"

namespace patchlex::test {
namespace {

namespace fs = std::filesystem;
using ::testing::Contains;
using ::testing::HasSubstr;

TEST(Budget, PlansTheSizeOfEveryCodersVector) {
  const TextureSet set(2, 2, 48);
  for (const Choice& coder : Coders(true)) {
    const Options options = coder.name == "auto" ? SmallAuto() : SmallOptions(coder.name);
    for (const BlockInfo& block : Model::TrainEncoder(set.dataset.inputs, options).blocks())
      EXPECT_EQ(PlannedSize(Config(block.options), set.dataset.inputs[0]), block.size)
          << block.name;
  }
}

TEST(Budget, GivesUpFloatsThenMemoryAndThenTheGramMatrix) {
  const std::vector<Input> inputs(4000, "a.png");
  const Config config(Options().Set("coder.name=llc").Set("sample.descriptors=20000"));
  const auto plan = [&](std::int64_t mebibytes) {
    const Budget budget({&config, 1}, ItemsOf(inputs), 10, Context({.memory = mebibytes << 20}));
    const auto [precision, folder] = budget.Place({&config, 1}, 4000, 21504);
    return std::tuple(precision, folder.empty(), budget.Streams(config));
  };
  EXPECT_EQ(plan(2048), std::tuple(Precision::kFloats, true, false));
  EXPECT_EQ(plan(400), std::tuple(Precision::kBytes, true, false));
  EXPECT_EQ(plan(300), std::tuple(Precision::kBytes, false, false));
  EXPECT_EQ(plan(200), std::tuple(Precision::kBytes, false, true));
  EXPECT_ERROR(OptionError, "raise --memory", plan(90));
}

TEST(ChoosingOnASample, LeavesAFairEstimateWhateverTheGroups) {
  const Options options = SmallAuto().Set("coder.blocks=fine,turned").Set("codebook.words=16");
  TextureSet set(2, 30, 72);
  const auto estimate = [&](const Options& own) {
    return Model::Train(set.dataset, own).summary().estimate.value().value;
  };
  for (const bool has_two_sites : {true, false}) {
    set.dataset.groups.clear();
    for (int i = 0; i < 60; ++i)  // Or else three groups of each class.
      set.dataset.groups.push_back(has_two_sites ? std::min(i / 12, 1)
                                                 : 2 * (i / 20) + set.dataset.labels[i]);
    const double whole = estimate(options);
    ASSERT_GT(whole, 0.8);
    for (const int seed : {0, 1, 2})
      EXPECT_GT(
          estimate(
              Options(options).Set("coder.max_images=40").Set("sample.seed", std::int64_t{seed})),
          whole - 0.15);
  }
}

class Cached : public ::testing::Test {
 protected:
  Cached() {
    for (int i = 0; i < 12; ++i) {
      dataset_.inputs.emplace_back(folder_.path() / (std::to_string(i) + ".png"));
      dataset_.labels.push_back(i % 3);
      Draw(i, i);
    }
  }
  void Draw(int item, int index) const {
    WriteImage(ViewOf(demo::MakeTexture(item % 3, index, 40)),
               std::get<fs::path>(dataset_.inputs[item]));
  }
  static PixelView ViewOf(const Matrix<std::uint8_t>& image) {
    return {image.data(), SampleType::kUint8, image.rows(), image.cols()};
  }

  // Notes the remarks and the stages, and stops once it has encoded `last` items.
  Context Caching(int last = -1) {
    heard_.clear();
    return Context({.threads = 1, .cache = folder_.path() / "cache"},
                   [=, this](const Progress& progress) {
                     heard_.emplace(progress.stage);
                     if (progress.stage == "Encoding" && progress.done == last)
                       throw std::range_error("killed");
                   });
  }
  void ExpectAsWithoutACache(const Options& options, const char* remark) {
    EXPECT_TRUE(Model::Train(dataset_, options, Caching()).ToBytes() ==
                Model::Train(dataset_, options).ToBytes());
    EXPECT_THAT(heard_, Contains(HasSubstr(remark)));
  }

  TemporaryFolder folder_;
  Dataset dataset_{{"a", "b", "c"}, {}, {}};
  std::set<std::string> heard_;
};

TEST_F(Cached, AStoppedRunResumes) {
  for (const Options& options : {SmallOptions("llc"), SmallAuto()}) {
    EXPECT_THROW(Model::Train(dataset_, options, Caching(5)), std::range_error);
    EXPECT_THAT(heard_, Contains(HasSubstr("Sampling")));
    EXPECT_THAT(heard_, Contains(HasSubstr("of disk in")));
    ExpectAsWithoutACache(options, "encoded 7 training images, and took 5");
    EXPECT_THAT(heard_, ::testing::Not(Contains(HasSubstr("Sampling"))));
  }
}

TEST_F(Cached, EveryOptionBeforeTheSvmAndEveryChangedFileIsNoticed) {
  const Options options = SmallOptions("llc");
  ExpectAsWithoutACache(options, "encoded 12");
  ExpectAsWithoutACache(Options(options).Set("svm.c=3"), "encoded 0");
  for (const char* setting : {"image.max_side=32", "sift.root=true", "sample.seed=1",
                              "coder.neighbors=3", "pooling.power=0.5"})
    ExpectAsWithoutACache(Options(options).Set(setting), "encoded 12");
  Draw(4, 99);
  ExpectAsWithoutACache(options, "encoded 12");  // The codebook has changed with it.
}

TEST_F(Cached, DamagedAndMisplacedEntriesAreRecomputed) {
  Model::Train(dataset_, SmallOptions("llc"), Caching());
  std::vector<fs::path> entries;
  for (const auto& entry : fs::recursive_directory_iterator(folder_.path() / "cache")) {
    if (entry.is_regular_file()) entries.push_back(entry);
  }
  ASSERT_EQ(entries.size(), 12 + 1 + 12);
  std::ranges::sort(entries, {}, [](const fs::path& path) { return fs::file_size(path); });
  for (int i = 0; i + 1 < Size(entries); ++i)
    fs::copy_file(entries[i + 1], entries[i], fs::copy_options::overwrite_existing);
  fs::resize_file(entries.back(), 3);
  ExpectAsWithoutACache(SmallOptions("llc"), "encoded 12");
  for (const fs::path& entry : entries) std::fstream(entry).seekp(20).write("damage", 6);
  ExpectAsWithoutACache(SmallOptions("llc"), "encoded 12");
}

TEST_F(Cached, ANewClassEncodesOnlyItsOwnImages) {
  for (const Options& options : {SmallOptions("llc"), SmallAuto()}) {
    Dataset two = dataset_.Subset({{0, 1, 3, 4, 6, 7, 9, 10}});
    two.classes.pop_back();
    const Model old = Model::Train(two, options, Caching());
    const Screened screened = Screen(dataset_, {&old.options(), 1});
    const Model grown = old.Retrain(screened, old.options(), Caching());
    EXPECT_THAT(heard_, Contains(HasSubstr("encoded 4 training images, and took 8")));
    EXPECT_EQ(grown.classes().size(), 3);
    EXPECT_TRUE(grown.ToBytes() == old.Retrain(screened, old.options()).ToBytes());
    EXPECT_ERROR(OptionError, "sift.step cannot change",
                 old.Retrain(screened, Options(old.options()).Set("sift.step=9")));
  }
}

}  // namespace
}  // namespace patchlex::test
