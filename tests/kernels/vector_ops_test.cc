#include "kernels/vector_ops.h"

#include <cmath>

#include "kernels/solver_steps.h"
#include "support/support.h"

namespace patchlex::test {
namespace {

using namespace kernels;
using Formula = std::function<double(double x, double y)>;

// Calls check(x, y) for lengths on both sides of every vector size, on every target.
void ForVectors(const std::function<void(In, In)>& check) {
  OnEveryTarget([&] {
    for (const int n : {1, 3, 4, 15, 16, 17, 33, 82, 128}) {
      const Matrix<float> values = Uniform(2, n, n);
      check(values[0], values[1]);
    }
  });
}

TEST(VectorOps, SumsMatchPlainLoops) {
  ForVectors([](In x, In y) {
    const auto sum = [&](const Formula& term) {
      double total = 0;
      for (int i = 0; i < Size(x); ++i) total += term(x[i], y[i]);
      return total;
    };
    EXPECT_NEAR(Dot(x, y), sum(std::multiplies()), 1e-4);
    EXPECT_NEAR(Sum(x), sum([](double a, double) { return a; }), 1e-4);
    EXPECT_NEAR(AbsSum(x), sum([](double a, double) { return std::abs(a); }), 1e-4);
    EXPECT_NEAR(Intersection(x, y), sum([](double a, double b) { return std::min(a, b); }), 1e-4);
    EXPECT_NEAR(kernels::SquaredDistance(x, y), test::SquaredDistance(x, y), 1e-4);
  });
}

TEST(VectorOps, SearchesMatchPlainLoops) {
  ForVectors([](In x, In y) {
    const std::vector<int> all = Iota(Size(x));
    EXPECT_EQ(Min(x), std::ranges::min(x));
    EXPECT_EQ(ArgMaxAbs(x), std::ranges::max(all, {}, [&](int i) { return std::abs(x[i]); }));
    EXPECT_EQ(ArgMin(-1, x, y), std::ranges::min(all, {}, [&](int i) { return y[i] - x[i]; }));
  });
}

TEST(VectorOps, MapsMatchPlainLoops) {
  ForVectors([](In x, In y) {
    const auto expect = [&](const std::function<void(Out)>& apply, const Formula& formula) {
      std::vector<float> out(x.begin(), x.end());
      apply(out);
      for (int i = 0; i < Size(x); ++i) EXPECT_NEAR(out[i], formula(x[i], y[i]), 1e-5);
    };
    expect([&](Out out) { Combine(2, out, -3, y, out); },
           [](double a, double b) { return 2 * a - 3 * b; });
    expect([&](Out out) { Affine(2, y, 1, out); }, [](double, double b) { return 2 * b + 1; });
    expect([&](Out out) { MultiplyEntries(x, y, out); }, std::multiplies());
    expect([&](Out out) { KeepMax(y, out); }, [](double a, double b) { return std::max(a, b); });
    expect([&](Out out) { Exp(2, out); }, [](double a, double) { return std::exp(2 * a); });
    expect(
        [&](Out out) {
          WeightedSum({{x.data(), y.data()}}, {{1, 2}}, out);
        },
        [](double a, double b) { return a + 2 * b; });
    expect([&](Out out) { ShrinkEntries(0.25F, true, out); },
           [](double a, double) { return std::max(a - 0.25, 0.0); });
    expect([&](Out out) { ShrinkEntries(0.25F, false, out); },
           [](double a, double) { return a - std::clamp(a, -0.25, 0.25); });
    for (const float power : {0.5F, 0.3F}) {
      expect([&](Out out) { SignedPower(power, out); },
             [&](double a, double) { return std::copysign(std::pow(std::abs(a), power), a); });
    }
  });
}

TEST(VectorOps, ZeroStaysZero) {
  OnEveryTarget([] {
    std::vector<float> zeros(20);
    SignedPower(0.3F, zeros);
    NormalizeL1(zeros);
    NormalizeL2(zeros);
    EXPECT_THAT(zeros, ::testing::Each(0));
  });
}

}  // namespace
}  // namespace patchlex::test
