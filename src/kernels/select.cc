#include "kernels/select.h"

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "kernels/product.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/select.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchlex::kernels::HWY_NAMESPACE {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

// Up to this many values are ranked by comparing all pairs, which has no branches to mispredict.
constexpr int kFew = 128;

HWY_INLINE IntVector CountWhere(hn::Mask<Floats> mask, IntVector counts) {
  return hn::IfThenElse(hn::RebindMask(kInts, mask), counts + hn::Set(kInts, 1), counts);
}

// The numbers of the true lanes, at the front. Where no instruction does this, Highway 1.0.3 copies
// its whole table to the stack in each call.
HWY_INLINE IntVector TrueLanes(hn::Mask<Ints> mask) {
  if constexpr (kLanes > 8) {
    return hn::Compress(hn::Iota(kInts, 0), mask);
  } else {
    static constexpr auto kTable = [] {
      std::array<std::array<int, 8>, 256> table = {};
      for (int bits = 0; bits < 256; ++bits) {
        for (int lane = 0, count = 0; lane < 8; ++lane) {
          if ((bits >> lane & 1) != 0) table[bits][count++] = lane;
        }
      }
      return table;
    }();
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(kInts, mask, bits);
    return hn::LoadU(kInts, kTable[bits[0]].data());
  }
}

// Deals the scores into kGroups groups. The k-th smallest of the groups' minima is at least the
// k-th smallest score, and close to it while k is well below kGroups.
template <int kGroups>
struct GroupMinima {
  explicit GroupMinima(std::span<const float> scores) {
    for (auto& minimum : minima) minimum = hn::Set(kFloats, kInfinity);
    int i = 0;
    for (; i + kGroups <= Size(scores); i += kGroups) {
      for (int v = 0; v < kVectors; ++v) Lower(v, &scores[i + v * kLanes]);
    }
    for (int v = 0; v < kVectors; ++v, i += kLanes) {
      if (i < Size(scores)) Lower(v, &scores[i]);
    }
  }

  HWY_INLINE void Lower(int v, const float* scores) {
    minima[v] = hn::Min(minima[v], hn::LoadU(kFloats, scores));
  }

  HWY_INLINE FloatVector Smallest() const {
    auto least = minima[0];
    for (const auto& minimum : minima) least = hn::Min(least, minimum);
    return hn::MinOfLanes(kFloats, least);
  }

  HWY_INLINE FloatVector KthByRanking(int k) const {
    HWY_ALIGN float values[kGroups];
    IntVector smaller[kVectors];
    for (int v = 0; v < kVectors; ++v) {
      hn::Store(minima[v], kFloats, values + v * kLanes);
      smaller[v] = hn::Zero(kInts);
    }
    for (const float value : values) {
      for (int v = 0; v < kVectors; ++v)
        smaller[v] = CountWhere(hn::Set(kFloats, value) < minima[v], smaller[v]);
    }
    auto bound = hn::Set(kFloats, -kInfinity);
    for (int v = 0; v < kVectors; ++v) {
      const auto is_among_first = hn::RebindMask(kFloats, smaller[v] < hn::Set(kInts, k));
      bound = hn::IfThenElse(is_among_first, hn::Max(bound, minima[v]), bound);
    }
    return hn::MaxOfLanes(kFloats, bound);
  }

  // A little above the k-th. Every group must have a score.
  HWY_INLINE FloatVector KthByBisection(int k) const {
    auto low = Smallest();
    auto high = low;
    for (const auto& minimum : minima) high = hn::Max(high, minimum);
    high = hn::MaxOfLanes(kFloats, high);
    for (int step = 0; step < 8; ++step) {
      const auto middle = hn::Set(kFloats, 0.5F) * (low + high);
      int below = 0;
      for (const auto& minimum : minima)
        below += static_cast<int>(hn::CountTrue(kFloats, minimum <= middle));
      const auto is_short = hn::RebindMask(kFloats, hn::Set(kInts, below) < hn::Set(kInts, k));
      low = hn::IfThenElse(is_short, middle, low);
      high = hn::IfThenElse(is_short, high, middle);
    }
    return high;
  }

  static constexpr int kVectors = kGroups / kLanes;
  FloatVector minima[kVectors];
};

HWY_INLINE float BoundKthSmallest(std::span<const float> scores, int k) {
  if (k == 1) return hn::GetLane(GroupMinima<4 * kLanes>(scores).Smallest());
  if (k <= 12) return hn::GetLane(GroupMinima<32>(scores).KthByRanking(k));
  if (k <= 80 && Size(scores) >= kFew)
    return hn::GetLane(GroupMinima<kFew>(scores).KthByBisection(k));
  std::vector<float> copy(scores.begin(), scores.end());
  std::ranges::nth_element(copy, copy.begin() + k - 1);
  return copy[k - 1];
}

// Four words at a time share the loads of x. A short last batch repeats its last word.
HWY_INLINE void MeasureCandidates(In x, FloatView words, std::span<const int> candidates,
                                  float* distances) {
  constexpr int kBatch = 4;
  const int whole = Size(x) / kLanes * kLanes;
  for (int first = 0; first < Size(candidates); first += kBatch) {
    const float* rows[kBatch];
    FloatVector sums[kBatch];
    for (int b = 0; b < kBatch; ++b) {
      rows[b] = words[candidates[std::min(first + b, Size(candidates) - 1)]].data();
      sums[b] = hn::Zero(kFloats);
    }
    for (int t = 0; t < whole; t += kLanes) {
      const auto own = hn::LoadU(kFloats, &x[t]);
      for (int b = 0; b < kBatch; ++b) {
        const auto difference = own - hn::LoadU(kFloats, rows[b] + t);
        sums[b] = hn::MulAdd(difference, difference, sums[b]);
      }
    }
    for (int b = 0; b < kBatch; ++b) distances[first + b] = SumLanes(kFloats, sums[b]);
    for (int t = whole; t < Size(x); ++t) {
      for (int b = 0; b < kBatch; ++b) distances[first + b] += Square(x[t] - rows[b][t]);
    }
  }
}

// order[r] = the index of the value of rank r, for at most kFew values. Fails if there are ties.
HWY_INLINE bool RankFew(const float* values, int count, int* order) {
  int rank_sum = 0;
  for (int i = 0; i < count; i += kLanes) {
    const auto own = hn::Load(kFloats, values + i);
    auto rank = hn::Zero(kInts);
    auto more = rank;  // A second chain of additions.
    for (int j = 0; j + 1 < count; j += 2) {
      rank = CountWhere(hn::Set(kFloats, values[j]) < own, rank);
      more = CountWhere(hn::Set(kFloats, values[j + 1]) < own, more);
    }
    if (count % 2 == 1) rank = CountWhere(hn::Set(kFloats, values[count - 1]) < own, rank);
    rank += more;
    HWY_ALIGN int ranks[kLanes];
    hn::Store(rank, kInts, ranks);
    for (int j = 0; j < std::min(kLanes, count - i); ++j) {
      order[ranks[j]] = i + j;
      rank_sum += ranks[j];
    }
  }
  return 2 * rank_sum == count * (count - 1);
}

}  // namespace

int Shortlist(std::span<const float> scores, int k, float margin, int* indices) {
  const float bound = BoundKthSmallest(scores, k) + margin;
  const auto limit = hn::Set(kFloats, std::min(bound, std::numeric_limits<float>::max()));
  int count = 0;
  const auto append = [&](int i) HWY_ATTR {
    const auto is_hit = hn::RebindMask(kInts, hn::LoadU(kFloats, &scores[i]) <= limit);
    hn::StoreU(TrueLanes(is_hit) + hn::Set(kInts, i), kInts, indices + count);
    count += static_cast<int>(hn::CountTrue(kInts, is_hit));
  };
  if (Size(scores) <= std::max(16, 3 * k) * kLanes) {  // Many vectors will have a hit.
    for (int i = 0; i < Size(scores); i += kLanes) append(i);
    return count;
  }
  // Hits are rare and unpredictable: first list, without branching, the vectors that have one.
  constexpr int kBatch = 128 * kLanes;
  for (int first = 0; first < Size(scores); first += kBatch) {
    int starts[kBatch / kLanes];
    int hits = 0;
    for (int i = first; i < std::min(first + kBatch, Size(scores)); i += kLanes) {
      starts[hits] = i;
      hits += hn::AllFalse(kFloats, hn::LoadU(kFloats, &scores[i]) <= limit) ? 0 : 1;
    }
    for (const int i : std::span(starts, hits)) append(i);
  }
  return count;
}

void NearestAmong(std::span<const float> x, FloatView words, std::span<const int> candidates,
                  std::span<int> nearest, std::span<float> squared_distances) {
  const int count = Size(candidates);
  HWY_ALIGN float few_distances[kFew];
  int few_order[kFew];
  std::vector<float> many_distances(count > kFew ? Padded(count) : 0);
  std::vector<int> many_order(many_distances.size());
  float* distances = count > kFew ? many_distances.data() : few_distances;
  int* order = count > kFew ? many_order.data() : few_order;

  MeasureCandidates(x, words, candidates, distances);
  if (nearest.size() == 1) {
    order[0] = 0;
    for (int i = 1; i < count; ++i) order[0] = distances[i] < distances[order[0]] ? i : order[0];
  } else if (count > kFew || !RankFew(distances, count, order)) {
    std::iota(order, order + count, 0);
    std::partial_sort(order, order + nearest.size(), order + count, [=](int a, int b) {
      return std::pair(distances[a], a) < std::pair(distances[b], b);
    });
  }
  for (int r = 0; r < Size(nearest); ++r) {
    nearest[r] = candidates[order[r]];
    squared_distances[r] = distances[order[r]];
  }
}

}  // namespace patchlex::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchlex::kernels {

int Shortlist(std::span<const float> scores, int k, float margin, int* indices) {
  PATCHLEX_DISPATCH(Shortlist, scores, k, margin, indices);
}

void NearestAmong(std::span<const float> x, FloatView words, std::span<const int> candidates,
                  std::span<int> nearest, std::span<float> squared_distances) {
  PATCHLEX_DISPATCH(NearestAmong, x, words, candidates, nearest, squared_distances);
}

}  // namespace patchlex::kernels
#endif
