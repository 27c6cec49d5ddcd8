#include "codebook/dictionary.h"
#include "codebook/intersection_words.h"
#include "support/reference.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

Dense Tensor(const Vocabulary& vocabulary, const std::string& name) {
  return ToDense(vocabulary.tensors().at(name));
}

TEST(Dictionary, LearningLowersTheObjectiveAndCodesAreOptimal) {
  const Matrix<float> x = TextureSift(1, 100).values;
  double previous = INFINITY;
  for (const std::int64_t rounds : {0, 1, 4}) {
    const Vocabulary vocabulary =
        Vocabulary::Learn(x, SmallOptions("sparse").Set("coder.dictionary_iterations", rounds));
    const Dense words = Tensor(vocabulary, "words");
    const Dense z = ToDense(Densify(vocabulary.Encode({x})));
    const Dense error = z * words - ToDense(x);
    EXPECT_LT(LassoViolation(z, error * words.transpose(), 0.15), 1e-4);
    EXPECT_LT(words.rowwise().norm().maxCoeff(), 1 + 1e-5);
    const double objective = error.squaredNorm() / 2 + 0.15 * z.cwiseAbs().sum();
    EXPECT_LT(objective, 0.995 * std::exchange(previous, objective));
  }
}

TEST(Dictionary, RefittedWordsMeetTheirOptimalityConditions) {
  const Matrix<float> x = Uniform(40, 6, 1, -3, 3);
  const Matrix<float> z = Uniform(40, 5, 2);
  std::vector<StoredCode> codes;
  codes.reserve(z.rows());
  for (int i = 0; i < z.rows(); ++i) codes.emplace_back(Code{Iota(5), z[i]});
  Matrix<float> words(5, 6);
  RefitWords(x, codes, 100, words);
  // A projected gradient step leaves the optimum where it is.
  Dense stepped =
      ToDense(words) - 0.1 * ToDense(z).transpose() * (ToDense(z) * ToDense(words) - ToDense(x));
  const Dense lengths = stepped.rowwise().norm();
  for (int j = 0; j < 5; ++j) stepped.row(j) /= std::max(1.0, lengths(j));
  EXPECT_LT((stepped - ToDense(words)).norm(), 1e-5);
  EXPECT_GT(lengths.maxCoeff(), 1.01);  // The bound is active for some word.
}

double Similarity(const Dense& a, const Dense& b) {
  return (a / a.sum()).cwiseMin(b / b.sum()).sum();
}

TEST(Laplacian, TemplatesAndNewCodesMeetTheirOptimalityConditions) {
  const Vocabulary vocabulary = Vocabulary::Learn(
      TextureSift(1, 80).values,
      SmallOptions("laplacian").Set("coder.templates=150").Set("codebook.search=exact"));
  const Dense words = Tensor(vocabulary, "words");
  const Matrix<float>& templates = vocabulary.tensors().at("templates");
  const Dense t = ToDense(templates);
  const Dense pairs = Tensor(vocabulary, "template_codes");
  Dense codes = Dense::Zero(150, words.rows());
  for (int j = 0; j < 150; ++j) {
    for (int i = 0; i < pairs.cols(); i += 2)
      codes(j, static_cast<int>(pairs(j, i))) += pairs(j, i + 1);
  }

  Dense graph = Dense::Zero(150, 150);
  for (int i = 0; i < 150; ++i) {
    const auto order = ByDistance(templates[i], templates);
    for (const auto& [distance, j] : std::span(order).subspan(1, 5))
      graph(i, j) = graph(j, i) = Similarity(t.row(i), t.row(j));
  }
  const Dense laplacian = Dense(graph.rowwise().sum().asDiagonal()) - graph;
  EXPECT_LT(
      LassoViolation(codes, (codes * words - t) * words.transpose() + 0.2 * laplacian * codes, 0.2),
      2e-3);

  const Matrix<float> x = TextureSift(2, 30).values;
  const Dense z = ToDense(Densify(vocabulary.Encode({x})));
  Dense gradient = (z * words - ToDense(x)) * words.transpose();
  for (int i = 0; i < x.rows(); ++i) {
    const auto order = ByDistance(x[i], templates);
    for (const auto& [distance, j] : std::span(order).first(5)) {
      gradient.row(i) += 0.2 * Similarity(ToDense(x).row(i), t.row(j)) * (z.row(i) - codes.row(j));
    }
  }
  EXPECT_LT(LassoViolation(z, gradient, 0.2), 1e-4);
}

TEST(Mixture, AStepMatchesPlainExpectationMaximisation) {
  const Matrix<float> points = Uniform(900, 3, 1, 4, 6);
  const auto after = [&](std::int64_t rounds) {
    return Vocabulary::Learn(points, SmallOptions("fisher")
                                         .Set("codebook.words=4")
                                         .Set("coder.min_posterior=1e-12")
                                         .Set("coder.em_iterations", rounds));
  };
  const Dense x = ToDense(points);
  const Vocabulary start = after(3);
  Dense posteriors(900, 4);
  for (int j = 0; j < 4; ++j) {
    const Dense variances = Tensor(start, "variances").row(j);
    const Dense squares = (x - Tensor(start, "words").row(j).replicate(900, 1)).array().square();
    posteriors.col(j) = (-0.5 * squares * variances.cwiseInverse().transpose()).array().exp() *
                        Tensor(start, "priors")(j) / std::sqrt(variances.prod());
  }
  for (int i = 0; i < 900; ++i) posteriors.row(i) /= posteriors.row(i).sum();
  const Dense masses = posteriors.colwise().sum();
  const Dense shares = posteriors.cwiseQuotient(masses.replicate(900, 1)).transpose();
  const Dense means = shares * x;

  const Vocabulary next = after(4);
  EXPECT_LT((Tensor(next, "priors") - masses / 900).norm(), 1e-5);
  EXPECT_LT((Tensor(next, "words") - means).norm(), 1e-5);
  EXPECT_LT((Tensor(next, "variances") - (shares * x.cwiseAbs2() - means.cwiseAbs2())).norm(),
            1e-5);
}

// Whole numbers from 0 to 63 are their own levels.
Matrix<float> Histograms(int rows, int seed) {
  Matrix<float> points = Uniform(rows, 6, seed, 0, 64);
  for (float& value : points.values()) value = std::floor(value);
  points(0, 0) = 0;
  points(0, 1) = 63;
  return points;
}

Dense Kernel(const Dense& a, const Dense& b) {
  Dense kernel(a.rows(), b.rows());
  for (int i = 0; i < a.rows(); ++i) {
    for (int j = 0; j < b.rows(); ++j) kernel(i, j) = a.row(i).cwiseMin(b.row(j)).sum();
  }
  return kernel;
}

TEST(IntersectionWords, OneClassWeightsMeetTheirOptimalityConditions) {
  const Matrix<float> members = Histograms(50, 1);
  const std::vector<float> alphas = OneClassWeights(members, 0.2F);
  const Dense alpha = ToDense({alphas.data(), 50, 1});
  const Dense gradient = Kernel(ToDense(members), ToDense(members)) * alpha;
  EXPECT_NEAR(alpha.sum(), 1, 1e-5);
  EXPECT_GE(alpha.minCoeff(), 0);
  EXPECT_LT(alpha.maxCoeff(), 0.1 + 1e-6);
  for (int up = 0; up < 50; ++up) {
    for (int down = 0; down < 50; ++down) {
      EXPECT_FALSE(alpha(up) < 0.1 - 1e-6 && alpha(down) > 0 &&
                   gradient(down) - gradient(up) > 0.01);
    }
  }
}

TEST(IntersectionWords, TheCoderPicksTheNearestWordInFeatureSpace) {
  const Matrix<float> points = Histograms(200, 2);
  const auto assign = [&](double nu) {
    const Options options = SmallOptions("intersection")
                                .Set("codebook.words=5")
                                .Set("coder.kernel_iterations=100")
                                .Set("coder.nu", nu);
    return Vocabulary::Learn(points, options).Encode({points}).indices;
  };
  const auto clusters = GroupMembers(assign(1), 5);  // A fixed point of kernel k-means.
  for (const float nu : {1.0F, 0.2F}) {
    Dense costs(200, 5);
    for (int j = 0; j < 5; ++j) {
      const Matrix<float> members = SelectRows(points, clusters[j]);
      const Dense alpha = ToDense({OneClassWeights(members, nu).data(), members.rows(), 1});
      const double half_norm =
          alpha.cwiseProduct(Kernel(ToDense(members), ToDense(members)) * alpha).sum() / 2;
      costs.col(j) = half_norm - (Kernel(ToDense(points), ToDense(members)) * alpha).array();
    }
    for (int i = 0; const int word : assign(nu)) {
      EXPECT_NEAR(costs(i, word), costs.row(i).minCoeff(), 1e-3);
      ++i;
    }
  }
}

}  // namespace
}  // namespace patchlex::test
