#include "kernels/select.h"

#include <algorithm>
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

HWY_INLINE IntVector OnesWhere(hn::Mask<Floats> mask) {
  return hn::Neg(hn::BitCast(kInts, hn::VecFromMask(kFloats, mask)));
}

// Deals the scores into kGroups groups. The k-th smallest of the groups' minima is at least the
// k-th smallest score, and close to it while k is well below kGroups.
template <int kGroups>
HWY_INLINE float BoundKthSmallest(const float* scores, int count, int k) {
  constexpr int kVectors = kGroups / kLanes;
  FloatVector minima[kVectors];
  for (auto& minimum : minima) minimum = hn::Set(kFloats, kInfinity);
  int i = 0;
  for (; i + kGroups <= count; i += kGroups) {
    for (int v = 0; v < kVectors; ++v) {
      minima[v] = hn::Min(minima[v], hn::LoadU(kFloats, scores + i + v * kLanes));
    }
  }
  HWY_ALIGN float values[kGroups];
  for (int v = 0; v < kVectors; ++v, i += kLanes) {
    if (i < count) minima[v] = hn::Min(minima[v], hn::LoadU(kFloats, scores + i));
    hn::Store(minima[v], kFloats, values + v * kLanes);
  }
  if (k == 1) {
    for (const auto& minimum : minima) minima[0] = hn::Min(minima[0], minimum);
    return hn::GetLane(hn::MinOfLanes(kFloats, minima[0]));
  }
  auto bound = hn::Set(kFloats, -kInfinity);
  for (const auto& minimum : minima) {
    auto smaller = hn::Zero(kInts);
    for (const float value : values) smaller += OnesWhere(hn::Set(kFloats, value) < minimum);
    const auto is_among_first = hn::RebindMask(kFloats, smaller < hn::Set(kInts, k));
    bound = hn::IfThenElse(is_among_first, hn::Max(bound, minimum), bound);
  }
  return hn::GetLane(hn::MaxOfLanes(kFloats, bound));
}

HWY_INLINE float BoundKthSmallest(std::span<const float> scores, int k) {
  if (k <= 16) return BoundKthSmallest<32>(scores.data(), Size(scores), k);
  if (k <= 80) return BoundKthSmallest<kFew>(scores.data(), Size(scores), k);
  std::vector<float> copy(scores.begin(), scores.end());
  std::ranges::nth_element(copy, copy.begin() + k - 1);
  return copy[k - 1];
}

// order[r] = the index of the value of rank r, for at most kFew values.
HWY_INLINE void RankFew(const float* values, int count, int* order) {
  for (int i = 0; i < count; i += kLanes) {
    const auto own = hn::Load(kFloats, values + i);
    auto rank = hn::Zero(kInts);
    for (int j = 0; j < count; ++j) {
      const auto other = hn::Set(kFloats, values[j]);
      const auto is_earlier = hn::RebindMask(kFloats, hn::Set(kInts, j - i) < hn::Iota(kInts, 0));
      rank += OnesWhere(hn::Or(other < own, hn::And(other == own, is_earlier)));
    }
    HWY_ALIGN int ranks[kLanes];
    hn::Store(rank, kInts, ranks);
    for (int j = 0; j < std::min(kLanes, count - i); ++j) order[ranks[j]] = i + j;
  }
}

}  // namespace

int Shortlist(std::span<const float> scores, int k, float margin, int* indices) {
  const float bound = BoundKthSmallest(scores, k) + margin;
  const auto limit = hn::Set(kFloats, std::min(bound, std::numeric_limits<float>::max()));
  // Hits are rare and unpredictable: first list, without branching, the vectors that have one.
  constexpr int kBatch = 128 * kLanes;
  int count = 0;
  for (int first = 0; first < Size(scores); first += kBatch) {
    int starts[kBatch / kLanes];
    int hits = 0;
    for (int i = first; i < std::min(first + kBatch, Size(scores)); i += kLanes) {
      starts[hits] = i;
      hits += !hn::AllFalse(kFloats, hn::LoadU(kFloats, &scores[i]) <= limit);
    }
    for (const int i : std::span(starts, hits)) {
      const auto is_hit = hn::RebindMask(kInts, hn::LoadU(kFloats, &scores[i]) <= limit);
      hn::StoreU(hn::Compress(hn::Iota(kInts, 0) + hn::Set(kInts, i), is_hit), kInts,
                 indices + count);
      count += static_cast<int>(hn::CountTrue(kInts, is_hit));
    }
  }
  return count;
}

void NearestAmong(std::span<const float> x, FloatView words, std::span<const int> candidates,
                  std::span<int> nearest, std::span<float> squared_distances) {
  const int count = Size(candidates);
  const auto pick = [&](float* distances, int* order, const auto& sort) HWY_ATTR {
    for (int i = 0; i < count; ++i) distances[i] = InlineSquaredDistance(x, words[candidates[i]]);
    sort();
    for (int r = 0; r < Size(nearest); ++r) {
      nearest[r] = candidates[order[r]];
      squared_distances[r] = distances[order[r]];
    }
  };
  if (count <= kFew) {
    HWY_ALIGN float distances[kFew];
    int order[kFew];
    hn::Store(hn::Zero(kFloats), kFloats, distances + (count - 1) / kLanes * kLanes);
    std::fill_n(order, Size(nearest), 0);
    pick(distances, order, [&]() HWY_ATTR { RankFew(distances, count, order); });
  } else {
    std::vector<float> distances(count);
    std::vector<int> order = Iota(count);
    pick(distances.data(), order.data(), [&] {
      std::partial_sort(
          order.begin(), order.begin() + Size(nearest), order.end(),
          [&](int a, int b) { return std::pair(distances[a], a) < std::pair(distances[b], b); });
    });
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
