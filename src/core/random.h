#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/numeric.h"

namespace patchlex {

// What a random stream is for: no two purposes share numbers.
enum class Stream : std::uint64_t {
  kSampling,
  kSeeding,
  kTemplates,
  kSplits,
  kFolds,
  kSvm,
  kSubset
};

// SplitMix64, keyed by (seed, purpose, item) so that no draw depends on thread scheduling. The
// standard distributions are avoided because they differ between standard libraries.
class Random {
 public:
  Random(std::uint64_t seed, Stream stream, std::uint64_t item = 0) : state_(seed) {
    state_ = Next() + static_cast<std::uint64_t>(stream);
    state_ = Next() + item;
    state_ = Next();
  }

  std::uint64_t Next() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  // In [0, 1).
  double Uniform() { return static_cast<double>(Next() >> 11) * 0x1p-53; }

  int Below(int bound) { return static_cast<int>(Uniform() * bound); }

  // `count` distinct numbers below `bound`, in random order.
  std::vector<int> Choose(int count, int bound) {
    std::vector<int> values = Iota(bound);
    for (int i = 0; i < count; ++i) std::swap(values[i], values[i + Below(bound - i)]);
    values.resize(count);
    return values;
  }

  // The same, or all of them if there are fewer, in rising order.
  std::vector<int> Subset(int count, int bound) {
    std::vector<int> values = Choose(std::min(count, bound), bound);
    std::ranges::sort(values);
    return values;
  }

  void Shuffle(std::vector<int>& values) {
    for (int i = Size(values); i > 1; --i) std::swap(values[i - 1], values[Below(i)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace patchlex
