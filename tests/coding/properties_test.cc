// What must hold for every coder in the table.

#include <rapidcheck.h>

#include <cmath>

#include "support/support.h"

namespace patchlex::test {
namespace {

class EveryCoder : public ::testing::TestWithParam<Choice> {};

// Few distinct values, so that zero, duplicate and collinear rows are common.
Matrix<float> Degenerate(int rows, int cols) {
  const int levels = *rc::gen::inRange(1, 4);
  const bool is_collinear = *rc::gen::arbitrary<bool>();
  const float scale = *rc::gen::element(1e-20F, 1e-3F, 1.0F, 255.0F, 1e6F);
  Random random = Seeded(*rc::gen::arbitrary<int>());
  Matrix<float> matrix(rows, cols);
  for (int i = 0; i < rows * cols; ++i) {
    matrix.values()[i] = is_collinear && i % cols > 0
                             ? matrix.values()[i - 1]
                             : scale * static_cast<float>(random.Below(levels));
  }
  return matrix;
}

TEST_P(EveryCoder, DegenerateInputGivesFiniteCodesAndUnitSums) {
  const std::string name = GetParam().name;
  const bool sums_to_one =
      !std::set<std::string>{"lrsc", "salient", "sparse", "laplacian"}.contains(name);
  EXPECT_TRUE(rc::check([&] {
    const int dimension = *rc::gen::element(2, 3, 17);
    const Matrix<float> words = Degenerate(16, dimension);
    const Matrix<float> x = Degenerate(*rc::gen::element(6, 70), dimension);
    const Options options = SmallOptions(name);
    const Vocabulary vocabulary = Vocabulary::Learn(x, options, Context(1), words);
    const Matrix<float> codes = Densify(vocabulary.Encode({x}, Context(1)));
    const auto is_finite = [](float value) { return std::isfinite(value); };
    RC_ASSERT(std::ranges::all_of(codes.values(), is_finite));
    RC_ASSERT(std::ranges::all_of(vocabulary.Pool({x}, options), is_finite));
    for (int i = 0; sums_to_one && i < x.rows(); ++i) {
      RC_ASSERT(std::abs(std::reduce(codes[i].begin(), codes[i].end(), 0.0) - 1) < 1e-3);
    }
  }));
}

TEST_P(EveryCoder, RefusesMoreNeighboursThanThereAreByName) {
  const Matrix<float> x = Uniform(30, 3, 1);
  const Options options = SmallOptions(GetParam().name);
  EXPECT_EQ(Vocabulary::Learn(x, options).Encode({x}).words, 24);
  for (const std::string name : {"coder.neighbors", "coder.max_neighbors", "coder.candidates"}) {
    if (std::ranges::count(options.list(), name, &OptionInfo::name) == 0) continue;
    EXPECT_ERROR(OptionError, name + " must be at most the number of",
                 Vocabulary::Learn(x, Options(options).Set(name + "=31")));
  }
}

TEST_P(EveryCoder, RefusesBadDescriptorsByName) {
  Matrix<float> x = Uniform(30, 3, 1);
  const Vocabulary vocabulary = Vocabulary::Learn(x, SmallOptions(GetParam().name));
  EXPECT_ERROR(DataError, "4 values each", vocabulary.Encode({Uniform(5, 4, 1)}));
  EXPECT_ERROR(DataError, "from 0 to 1", vocabulary.Encode({x, Uniform(30, 2, 1, 0, 300)}));
  x(4, 1) = NAN;
  EXPECT_ERROR(DataError, "NaN in row 4", vocabulary.Encode({x}));
}

INSTANTIATE_TEST_SUITE_P(Table, EveryCoder, ::testing::ValuesIn(Coders()), ChoiceName);

}  // namespace
}  // namespace patchlex::test
