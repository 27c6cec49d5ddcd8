// Each coder that has a formula, against that formula in double precision.

#include <numbers>

#include "support/reference.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

using Order = std::vector<std::pair<double, int>>;
using Weights = std::vector<double>;  // On the nearest words, in order.
using Definition = std::function<Weights(const Order&, std::span<const float> x)>;

const Matrix<float>& Sample() {
  static const Matrix<float> sample = TextureSift(1, 48).values;
  return sample;
}

void ExpectDefinition(const Options& options, const Definition& definition,
                      double tolerance = 1e-5) {
  OnEveryTarget([&] {
    const Matrix<float> codes = CodeOn(TextureWords(), {Sample()}, options);
    for (int i = 0; i < codes.rows(); ++i) {
      const Order order = ByDistance(Sample()[i], TextureWords());
      std::vector<float> expected(codes.cols());
      for (int r = 0; const double weight : definition(order, Sample()[i]))
        expected[order[r++].second] = static_cast<float>(weight);
      ASSERT_LT(MaxDifference(codes[i], expected), tolerance) << "descriptor " << i;
    }
  });
}

Weights SumToOne(const Order& order, int k, const std::function<double(double)>& weight) {
  Weights weights(k);
  for (int r = 0; r < k; ++r) weights[r] = weight(order[r].first);
  const double sum = std::reduce(weights.begin(), weights.end());
  for (double& value : weights) value /= sum;
  return weights;
}

// Minimises ‖x − Bz‖² + Σ ridge(d, tr G)·z² with Σz = 1, over the k nearest words.
Weights Affine(const Order& order, std::span<const float> x, int k,
               const std::function<double(double, double)>& ridge) {
  Dense offsets(k, Size(x));
  for (int r = 0; r < k; ++r) {
    for (int t = 0; t < Size(x); ++t)
      offsets(r, t) = double{TextureWords()(order[r].second, t)} - x[t];
  }
  Dense gram = offsets * offsets.transpose();
  const double trace = gram.trace();
  for (int r = 0; r < k; ++r) gram(r, r) += ridge(order[r].first, trace);
  Dense z = Solve(gram, Dense::Ones(k, 1));
  z /= z.sum();
  return {z.data(), z.data() + k};
}

double Density(const Order& order) {
  const int m = static_cast<int>(std::lround(5 * std::log(order.size())));
  double h = 0;
  double density = 0;
  for (int r = 0; r < m; ++r) h += order[r].first / m;
  for (int r = 0; r < m; ++r)
    density +=
        std::exp(-Square(order[r].first / h) / 2) / std::sqrt(2 * std::numbers::pi * h * h) / m;
  return density;
}

Weights Epanechnikov(const Order& order, double k) {
  const int count = static_cast<int>(std::lround(k));
  return SumToOne(order, count, [&](double d) { return 1 - Square(d / order[count - 1].first); });
}

TEST(Hard, MatchesItsDefinition) {
  ExpectDefinition(SmallOptions("hard"), [](const Order&, auto) { return Weights{1}; });
}

TEST(Gaussian, SoftAndLscMatchTheirDefinitions) {
  const auto weight = [](double d) { return std::exp(-10 * d * d); };
  ExpectDefinition(SmallOptions("soft").Set("coder.beta=10"),
                   [&](const Order& order, auto) { return SumToOne(order, 64, weight); });
  ExpectDefinition(SmallOptions("lsc"),
                   [&](const Order& order, auto) { return SumToOne(order, 5, weight); });
}

TEST(Salient, MatchesItsDefinition) {
  ExpectDefinition(SmallOptions("salient"), [](const Order& d, auto) {
    return Weights{1 - d[0].first / ((d[1].first + d[2].first + d[3].first + d[4].first) / 4)};
  });
}

TEST(Llc, MatchesItsDefinition) {
  ExpectDefinition(
      SmallOptions("llc").Set("coder.regularization=1e-4"),
      [](const Order& order, auto x) {
        return Affine(order, x, 5, [](double, double trace) { return 1e-4 * trace; });
      },
      1e-4);
}

TEST(Llc, TheExactFormMatchesItsDefinition) {
  const Options options =
      SmallOptions("llc-exact").Set("coder.locality=0.001").Set("coder.delta=0.15");
  const Definition definition = [](const Order& order, auto x) {
    return Affine(order, x, 64, [](double d, double) { return 1e-3 * std::exp(2 * d / 0.15); });
  };
  ExpectDefinition(Options(options).Set("coder.tolerance=1e-6"), definition, 1e-4);
  ExpectDefinition(options, definition, 1e-2);
}

TEST(Alc, MatchesItsDefinition) {
  Dense densities(Sample().rows(), 1);
  for (int i = 0; i < Sample().rows(); ++i)
    densities(i) = Density(ByDistance(Sample()[i], TextureWords()));
  const double mean = densities.mean();
  const double deviation = std::sqrt((densities.array() - mean).square().mean());
  std::set<int> sizes;
  ExpectDefinition(
      SmallOptions("alc"),
      [&](const Order& order, auto) {
        Weights weights =
            Epanechnikov(order, 3 + 12 / (1 + std::exp(-(Density(order) - mean) / deviation)));
        sizes.insert(Size(weights));
        return weights;
      },
      1e-4);
  EXPECT_GE(sizes.size(), 7);
}

TEST(Alc, MatchesThePapersLiteralRuleAndAFixedK) {
  ExpectDefinition(
      SmallOptions("alc").Set("coder.standardize=false"),
      [](const Order& order, auto) {
        return Epanechnikov(order, 24 / (1 + std::exp(-Density(order))) - 9);
      },
      1e-4);
  ExpectDefinition(
      SmallOptions("alc").Set("coder.min_neighbors=5").Set("coder.max_neighbors=5"),
      [](const Order& order, auto) { return Epanechnikov(order, 5); }, 1e-4);
}

TEST(Alc, EqualDistancesLeaveTheNearestWordAlone) {
  const Matrix<float> codes =
      CodeOn(Matrix<float>(20, 2, 1), {MatrixOf({{1, 1}, {0, 0}})}, SmallOptions("alc"));
  EXPECT_EQ(codes(0, 0), 1);
  EXPECT_EQ(codes(1, 0), 1);
}

}  // namespace
}  // namespace patchlex::test
