#include "dataset/splits.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;

std::vector<std::string> Listing(const Dataset& dataset, const fs::path& root) {
  std::vector<std::string> lines(dataset.inputs.size());
  for (int i = 0; i < Size(lines); ++i) {
    lines[i] = dataset.classes[dataset.labels[i]] + ":" +
               std::get<fs::path>(dataset.inputs[i]).lexically_relative(root).string();
  }
  return lines;
}

TEST(Folders, AreSortedAndPassOverClutter) {
  const TemporaryFolder folder;
  for (const char* name : {"b/2.PNG", "b/deep/1.jpg", "b/._2.PNG", "b/Thumbs.db", "a/x, y.tif",
                           "__MACOSX/a/1.png", "notes/a.txt"}) {
    folder.Write(name, "");
  }
  fs::create_directory_symlink(folder.path(), folder.path() / "b/loop");
  EXPECT_THAT(Listing(LoadDataset(folder.path()), folder.path()),
              ElementsAre("a:a/x, y.tif", "b:b/2.PNG", "b:b/deep/1.jpg"));
  EXPECT_THAT(LoadDataset(folder.path()).remarks,
              ElementsAre(::testing::HasSubstr("notes has no")));
  EXPECT_ERROR(DataError, "no subfolders", LoadDataset(folder.path() / "a"));
  EXPECT_ERROR(FileError, "absent", LoadDataset(folder.path() / "absent"));
}

TEST(Folders, TrainAndTestAreNotClasses) {
  const TemporaryFolder folder;
  for (const char* name : {"train/a/1.png", "train/b/1.png", "test/a/1.png"})
    folder.Write(name, "");
  EXPECT_ERROR(DataError, "not classes", LoadDataset(folder.path()));
}

TEST(LabelFile, OrdinaryVariationsGiveTheSameDataSet) {
  const TemporaryFolder folder;
  for (const char* text :
       {"path,label\na/1.png,007\n\"b,c.png\",x y\n", "a/1.png,007\n\"b,c.png\",x y",
        "\xEF\xBB\xBF"
        "Label;File\r\n007;a\\1.png\r\n;\r\n\r\nx y;b,c.png\r\n",
        "My images\n\nid\tImage\tCLASS\n1\t./a/1.png\t 007 \n2\tb,c.png\tx y\n3\ta/1.png\t007\n"}) {
    EXPECT_THAT(Listing(LoadDataset(folder.Write("labels.csv", text)), folder.path()),
                ElementsAre("007:a/1.png", "x y:b,c.png"))
        << text;
  }
}

TEST(LabelFile, AmbiguityIsNamed) {
  const TemporaryFolder folder;
  const auto load = [&](const char* text) { return LoadDataset(folder.Write("labels.csv", text)); };
  EXPECT_ERROR(DataError, "both 'a' and 'b'", load("1.png,a\n1.png,b"));
  EXPECT_ERROR(DataError, "only in case", load("1.png,a\n2.png,A"));
  EXPECT_ERROR(DataError, "which column", load("file,one,two\n1.png,a,x\n2.png,b,y"));
  EXPECT_ERROR(DataError, "case or spaces", load("1.png,été x\n2.png,ÉtÉ  x"));
  EXPECT_ERROR(DataError, "holds the groups", load("file,label,patient,slide\n1.png,a,1,2"));
  EXPECT_ERROR(DataError, "two groups", load("1.png,a,x\n1.png,a,y"));
  EXPECT_ERROR(DataError, "'2.png' has no label", load("1.png,a\n2.png,"));
  EXPECT_ERROR(DataError, "'1.png' has no label", load("1.png\n2.png,a"));
  EXPECT_ERROR(DataError, "before 'b' is never closed", load("1.png,a\n2.png,\"b\n3.png,b"));
  EXPECT_ERROR(DataError, "UTF-8", load("1.png,caf\xE9"));
}

TEST(LabelFile, LeadingRowsWithOddNamesAreNotATitle) {
  const TemporaryFolder folder;
  EXPECT_EQ(LoadDataset(folder.Write("a.csv", "path,label\n1.pgn,c\n2.png,a")).inputs.size(), 2);
  EXPECT_EQ(LoadDataset(folder.Write("a.csv", "1.pgn,a\n2.png,a")).inputs.size(), 2);
}

Dataset WithSizes(const std::vector<int>& sizes) {
  Dataset dataset;
  for (const int size : sizes) {
    dataset.labels.insert(dataset.labels.end(), size, Size(dataset.classes));
    dataset.classes.push_back(std::to_string(size));
  }
  dataset.inputs.resize(dataset.labels.size());
  return dataset;
}

TEST(Splits, RandomSplitsAreDisjointAndMeetTheCounts) {
  const Dataset dataset = WithSizes({4, 9});
  const Split split = RandomSplit(dataset, 3, 2, Seeded(1));
  EXPECT_THAT(dataset.Subset(split.train).labels, ElementsAre(0, 0, 0, 1, 1, 1));
  EXPECT_THAT(dataset.Subset(split.test).labels, ElementsAre(0, 1, 1));
  for (const int item : split.test) EXPECT_EQ(std::ranges::count(split.train, item), 0);
  EXPECT_ERROR(DataError, "class '4' has 4 images", RandomSplit(dataset, 4, 0, Seeded(1)));
}

TEST(Splits, FoldsTestEachItemOnceAndAlwaysTrainEveryClass) {
  const Dataset dataset = WithSizes({1, 2, 11});
  std::vector<int> tested;
  for (const Split& fold : StratifiedFolds(Labelling(dataset), 4, Seeded(1))) {
    EXPECT_EQ(fold.train.size() + fold.test.size(), 14);
    EXPECT_THAT(dataset.Subset(fold.train).labels, ::testing::IsSupersetOf({0, 1, 2}));
    tested.insert(tested.end(), fold.test.begin(), fold.test.end());
  }
  tested.push_back(0);
  EXPECT_THAT(tested, ::testing::UnorderedElementsAreArray(Iota(14)));
}

TEST(Score, BalancesThePresentClasses) {
  Score score{{"a", "b", "c"}, Matrix<int>(3, 3)};
  score.confusion(0, 0) = 8;
  score.confusion(1, 1) = score.confusion(1, 2) = 1;
  EXPECT_DOUBLE_EQ(score.Accuracy(), 0.9);
  EXPECT_DOUBLE_EQ(score.BalancedAccuracy(), 0.75);
}

TEST(Score, TheIntervalIsWilsonsOnIndependentItems) {
  Score score{{"a", "b"}, Matrix<int>(2, 2, 10)};
  score.confusion(0, 0) = score.confusion(1, 1) = 40;
  EXPECT_NEAR(score.Interval().low, 0.7112, 1e-4);
  EXPECT_NEAR(score.Interval().high, 0.8666, 1e-4);
  const Score grouped{score.classes, score.confusion, {5, 5}};
  EXPECT_NEAR(grouped.Interval().low, 0.4902, 1e-4);
}

TEST(LabelFile, GroupsComeFromAThirdOrANamedColumn) {
  const TemporaryFolder folder;
  for (const char* text : {"1.png,a,P1\n2.png,a,\n3.png,b,p1",
                           "Patient No;note;file;class\n7;x;1.png;a\n;;2.png;a\n7;;3.png;b"})
    EXPECT_THAT(LoadDataset(folder.Write("a.csv", text)).groups, ElementsAre(0, 1, 0)) << text;
}

void ExpectWholeGroupsAndEveryClass(const Dataset& dataset, const Split& split) {
  const Dataset train = dataset.Subset(split.train);
  EXPECT_THAT(train.labels, ::testing::IsSupersetOf({0, 1, 2}));
  for (const int item : split.test)
    EXPECT_EQ(std::ranges::count(train.groups, dataset.groups[item]), 0);
}

TEST(Splits, KeepGroupsWhole) {
  for (int seed = 0; seed < 30; ++seed) {
    Dataset dataset = WithSizes({12, 20, 40});
    Random random = Seeded(seed);
    for (int item = 0; item < 72; ++item) dataset.groups.push_back(7 * random.Below(25) - 9);
    const Split split = RandomSplit(dataset, 6, 0, random);
    ExpectWholeGroupsAndEveryClass(dataset, split);
    EXPECT_EQ(split.train.size() + split.test.size(), 72);
    EXPECT_NEAR(Size(split.train), 18, 6);
    int tested = 0;
    for (const Split& fold : StratifiedFolds(Labelling(dataset), 4, random)) {
      ExpectWholeGroupsAndEveryClass(dataset, fold);
      EXPECT_NEAR(Size(fold.test), 18, 7);
      tested += Size(fold.test);
    }
    EXPECT_EQ(tested, 72);
  }
  Dataset one_group = WithSizes({4, 5});
  one_group.groups = {0, 0, 0, 0, 1, 2, 3, 4, 5};
  EXPECT_ERROR(DataError, "'4' cannot be split", RandomSplit(one_group, 2, 0, Seeded(1)));
}

}  // namespace
}  // namespace patchlex::test
