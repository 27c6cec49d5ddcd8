#include "support/support.h"

extern "C" {
#include <vl/fisher.h>
#include <vl/vlad.h>
}

namespace patchlex::test {
namespace {

constexpr int kWords = 24;
constexpr int kDimension = 19;

TEST(Fisher, MatchesVlFeat) {
  const Matrix<float> x = Uniform(200, kDimension, 2);
  OnEveryTarget([&] {
    for (const auto& [cutoff, tolerance] : {std::pair(1e-9, 2e-5), {1e-4, 2e-4}}) {
      const Options options =
          SmallOptions("fisher").Set("coder.em_iterations=3").Set("coder.min_posterior", cutoff);
      const Vocabulary vocabulary = Vocabulary::Learn(Uniform(1500, kDimension, 1), options);
      const auto& tensors = vocabulary.tensors();
      Matrix<float> theirs(2 * kWords, kDimension);
      vl_fisher_encode(theirs.data(), VL_TYPE_FLOAT, tensors.at("words").data(), kDimension, kWords,
                       tensors.at("variances").data(), tensors.at("priors").data(), x.data(),
                       x.rows(), VL_FISHER_FLAG_NORMALIZED);
      // VLFeat lists all first-order blocks first; ours keeps each Gaussian's two together.
      std::vector<int> order(theirs.rows());
      for (int j = 0; j < Size(order); ++j) order[j] = j / 2 + j % 2 * kWords;
      EXPECT_LT(MaxDifference(vocabulary.Pool({x}, Options(options).Set("pooling.power=1")),
                              SelectRows(theirs, order).values()),
                tolerance);

      vl_fisher_encode(theirs.data(), VL_TYPE_FLOAT, tensors.at("words").data(), kDimension, kWords,
                       tensors.at("variances").data(), tensors.at("priors").data(), x.data(),
                       x.rows(), VL_FISHER_FLAG_IMPROVED);
      EXPECT_LT(SquaredDistance(vocabulary.Pool({x}, options), SelectRows(theirs, order).values()),
                1e-4);
    }
  });
}

TEST(Vlad, MatchesVlFeat) {
  const Matrix<float> x = Uniform(200, kDimension, 2);
  const Options options = SmallOptions("vlad").Set("pooling.pyramid=1x1");
  const Vocabulary vocabulary = Vocabulary::Learn(Uniform(500, kDimension, 1), options);
  const Matrix<float>& words = vocabulary.tensors().at("words");
  Matrix<float> assignments(x.rows(), kWords);
  for (int i = 0; i < x.rows(); ++i) assignments(i, ByDistance(x[i], words)[0].second) = 1;
  Matrix<float> theirs(kWords, kDimension);
  vl_vlad_encode(theirs.data(), VL_TYPE_FLOAT, words.data(), kDimension, kWords, x.data(), x.rows(),
                 assignments.data(), VL_VLAD_FLAG_NORMALIZE_COMPONENTS);
  EXPECT_LT(MaxDifference(vocabulary.Pool({x}, options), theirs.values()), 1e-5);
}

}  // namespace
}  // namespace patchlex::test
