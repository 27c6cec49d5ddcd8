#include "linalg/local_store.h"

#include "support/reference.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

// Three blocks, of which the second is left out. The first spans slabs, and the rows span groups of
// shards.
TEST(LocalStore, GivesTheProductsOfItsWeightedBlocksWhereverItIs) {
  constexpr int kRows = 1100;
  const Matrix<float> values = Uniform(kRows, 1100 + 7 + 30, 1);
  const Dense all = ToDense(values);
  Dense x(kRows, 1130);
  x << 0.5 * all.leftCols(1100), 2 * all.rightCols(30);
  const Matrix<float> w = Uniform(3, 1130, 2);
  const Matrix<float> b = Uniform(3, kRows - 5, 3);
  const std::vector<int> columns = {0, 255, 256, 1024, 1100, 1129};
  const TemporaryFolder folder;
  const auto error = [](FloatView found, const Dense& expected) {
    return (ToDense(found) - expected).norm() / expected.norm();
  };
  OnEveryTarget([&] {
    for (const auto& [precision, place] : {std::pair(Precision::kFloats, std::filesystem::path()),
                                           {Precision::kBytes, folder.path()}}) {
      LocalStore store({kRows, {1100, 7, 30}, precision}, place);
      for (int i = 0; i < kRows; ++i) {
        store.Set(i, 0, Pack(values[i].first(1100), precision));
        store.Set(i, 1, Pack(values[i].subspan(1100, 7), precision));
        store.Set(i, 2, Pack(values[i].last(30), precision));
      }
      store.Weigh({0.25F, 0, 4});
      const double tolerance = precision == Precision::kFloats ? 1e-5 : 0.006;
      EXPECT_LT(error(store.Gram(70, Context()), x.topRows(70) * x.topRows(70).transpose()),
                tolerance);
      EXPECT_LT(error(store.Scores(w, 200, Context()), ToDense(w) * x.topRows(200).transpose()),
                tolerance);
      EXPECT_LT(error(store.Combine(b, Context()), ToDense(b) * x.topRows(kRows - 5)), tolerance);
      EXPECT_LT(error(store.Columns(columns, 200, Context()), x.topRows(200)(Eigen::all, columns)),
                tolerance);
      EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
    }
  });
}

TEST(LocalStore, NamesAFolderThatCannotHoldIt) {
  EXPECT_ERROR(FileError, "in /absent:", LocalStore({1, {1}}, "/absent"));
}

}  // namespace
}  // namespace patchlex::test
