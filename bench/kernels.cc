// The products that take most of the time, as shares of this core's peak rate of single-precision
// multiply-adds, on the shapes that the pipeline gives them.

#include <benchmark/benchmark.h>

#include "core/stopwatch.h"
#include "kernels/product.h"
#include "kernels/targets.h"
#include "linalg/gram.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchlex::kernels::HWY_NAMESPACE {

// Independent chains that never touch memory. Returns the number of multiply-adds.
double MultiplyAddChains(float start) {
  constexpr int kChains = 12;
  constexpr int kSteps = 1'000'000;
  const auto factor = hn::Set(kFloats, start);
  FloatVector chains[kChains];
  for (int i = 0; i < kChains; ++i) chains[i] = hn::Set(kFloats, start + static_cast<float>(i));
  for (int step = 0; step < kSteps; ++step) {
    for (auto& chain : chains) chain = hn::MulAdd(chain, factor, factor);
  }
  for (const auto& chain : chains) benchmark::DoNotOptimize(SumLanes(kFloats, chain));
  return double{kSteps} * kChains * kLanes;
}

}  // namespace patchlex::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchlex::kernels {
namespace {

double MultiplyAddChains(float start) { PATCHLEX_DISPATCH(MultiplyAddChains, start); }

template <typename Work>
void Measure(benchmark::State& state, double multiply_adds, const Work& work) {
  double peak = 0;
  for (int i = 0; i < 20; ++i) {
    const Stopwatch stopwatch;
    const double count = MultiplyAddChains(0.5F);
    peak = std::max(peak, count / stopwatch.Seconds());
  }
  const Stopwatch stopwatch;
  while (state.KeepRunning()) work();
  state.counters["share_of_peak"] =
      multiply_adds * static_cast<double>(state.iterations()) / stopwatch.Seconds() / peak;
  state.counters["peak_GFLOPS"] = 2e-9 * peak;
  state.SetLabel(std::string(ActiveTarget()));
}

void Product(benchmark::State& state, int rows, int depth, int cols, bool is_short) {
  const Matrix<float> a(rows, depth, 1);
  const PackedVectors b(Matrix<float>(cols, depth, 1));
  const ShortVectors short_b(Matrix<float>(cols, depth, 1));
  PaddedMatrix bias;
  PaddedMatrix c;
  bias.Reset(1, cols);
  c.Reset(rows, cols);
  Measure(state, 1.0 * rows * depth * cols,
          [&] { is_short ? MultiplyShort(a, short_b, bias, c) : Multiply(a, b, c); });
}
BENCHMARK_CAPTURE(Product, exact_search, 24, 128, 1024, false);
BENCHMARK_CAPTURE(Product, pruned_search, 24, 32, 1024, true);
BENCHMARK_CAPTURE(Product, fisher_posteriors, 48, 164, 256, false);
BENCHMARK_CAPTURE(Product, lrsc_fit_step, 86, 86, 45, false);

void Inverse(benchmark::State& state) {
  constexpr int kSize = 86;
  PaddedMatrix matrix;
  matrix.Reset(kSize, kSize);
  for (int i = 0; i < kSize; ++i) matrix(i, i) = 2;
  Measure(state, kSize * kSize * kSize, [&] { InvertPositiveDefinite(matrix); });
}
BENCHMARK(Inverse);

void Gram(benchmark::State& state) {
  const Matrix<float> vectors(1500, 21504, 1);
  Measure(state, 1500.0 * 1501 / 2 * 21504, [&] { LinearGram(vectors, Context(1)); });
}
BENCHMARK(Gram)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace patchlex::kernels
#endif
