#include <atomic>
#include <thread>

#include "core/files.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

TEST(Context, RunsEveryItemOnceWithoutSharingWorkers) {
  const Context context(3);
  std::vector<int> visits(500);
  std::array<std::atomic<int>, 3> busy = {};
  context.ForEach("", Size(visits), [&](int item, int worker) {
    EXPECT_EQ(busy.at(worker)++, 0);
    ++visits[item];
    --busy[worker];
  });
  EXPECT_THAT(visits, ::testing::Each(1));
}

TEST(Context, DeliversInOrderOnTheCallingThread) {
  const Context context(2);
  const auto caller = std::this_thread::get_id();
  std::vector<int> slots(64);
  std::vector<int> delivered;
  context.ForEachInOrder(
      "", 200, 64, [&](int item, int slot, int /*worker*/) { slots[slot] = item; },
      [&](int /*item*/, int slot) {
        EXPECT_EQ(std::this_thread::get_id(), caller);
        delivered.push_back(slots[slot]);
      });
  EXPECT_EQ(delivered, Iota(200));
}

TEST(Context, ReadsSizesOfMemoryAsPeopleTypeThem) {
  for (const char* text : {"1536M", "1.5G", " 1.5 gb", "1.5GiB", "1572864k"})
    EXPECT_EQ(ParseMemory(text), 1536 << 20) << text;
  for (const char* text : {"", "512", "G", "-1G", "0M", "nanG", "infG", "2 gigs", "1e30T"})
    EXPECT_ERROR(OptionError, "such as 512M", ParseMemory(text));
}

TEST(Context, AListenerCancelsByThrowing) {
  const Context context(1, [](const Progress& progress) {
    if (progress.done == 3) throw std::range_error("stop");
  });
  int done = 0;
  EXPECT_THROW(context.ForEach("", 100, [&](int, int) { ++done; }), std::range_error);
  EXPECT_EQ(done, 3);
}

TEST(Context, HonoursOmpNumThreads) {
  setenv("OMP_NUM_THREADS", "1", 1);
  EXPECT_EQ(Context().threads(), 1);
  unsetenv("OMP_NUM_THREADS");
  EXPECT_ERROR(OptionError, "threads", Context(-1));
}

TEST(OutputFile, ReplacesTheFileOnlyOnCommit) {
  const TemporaryFolder folder;
  const auto path = folder.Write("model", "old");
  OutputFile(path).Write("abandoned");
  EXPECT_EQ(ReadFile(path), "old");
  {
    OutputFile file(path);
    file.Write("new");
    file.Commit();
  }
  EXPECT_EQ(ReadFile(path), "new");
  EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder.path())), 1);
  EXPECT_ERROR(FileError, "absent/model",
               OutputFile::CheckWritable(folder.path() / "absent/model"));
}

TEST(Random, StreamsDifferByPurposeAndItem) {
  EXPECT_EQ(Random(1, Stream::kFolds, 2).Next(), Random(1, Stream::kFolds, 2).Next());
  EXPECT_NE(Random(1, Stream::kFolds, 2).Next(), Random(2, Stream::kFolds, 1).Next());
  EXPECT_NE(Random(1, Stream::kFolds).Next(), Random(1, Stream::kSplits).Next());
  EXPECT_THAT(Seeded(0).Choose(20, 20), ::testing::UnorderedElementsAreArray(Iota(20)));
}

}  // namespace
}  // namespace patchlex::test
