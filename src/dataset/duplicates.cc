#include "dataset/duplicates.h"

#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <map>

#include "core/numeric.h"

namespace patchlex {
namespace {

constexpr std::string_view kStage = "Looking for duplicates";
constexpr int kGlances = 4096;  // Per image, so that the time stays in proportion to their number.
constexpr int kCloserLooks = 3;

constexpr int kMaxVersions = 12;  // Of one picture; or a tenth of the items, if that is more.

using Sets = std::vector<std::vector<int>>;

// The items whose thumbnails are nearest to that of order[rank], among those that follow it.
std::vector<int> Suspects(std::span<const Fingerprint> prints, std::span<const int> order,
                          int rank) {
  const Thumbnail& own = *prints[order[rank]].thumbnail;
  std::vector<std::pair<float, int>> near;
  for (const int item : order.subspan(rank + 1, std::min(kGlances, Size(order) - rank - 1))) {
    const Thumbnail& other = *prints[item].thumbnail;
    if (other.mean - own.mean > Thumbnail::kTolerance) break;
    if (const float distance = own.DistanceTo(other); std::isfinite(distance))
      near.emplace_back(distance, item);
  }
  std::vector<int> suspects(std::min(Size(near), kCloserLooks));
  std::partial_sort(near.begin(), near.begin() + Size(suspects), near.end());
  for (int i = 0; i < Size(suspects); ++i) suspects[i] = near[i].second;
  return suspects;
}

Sets SetsOf(std::span<const int> groups) {
  Sets sets = GroupMembers(groups, Size(groups));
  std::erase_if(sets, [](const auto& set) { return Size(set) < 2; });
  std::ranges::sort(sets);
  return sets;
}

}  // namespace

Duplicates FindDuplicates(std::span<const Fingerprint> fingerprints,
                          const std::function<void(int, Picture&)>& load, const Context& context) {
  const int count = Size(fingerprints);
  std::map<std::uint64_t, int> first_with_hash;
  std::vector<int> originals(count);
  std::vector<int> order;
  for (int item = 0; item < count; ++item) {
    originals[item] = first_with_hash.emplace(fingerprints[item].hash, item).first->second;
    if (originals[item] == item && fingerprints[item].thumbnail) order.push_back(item);
  }
  std::ranges::stable_sort(order, {}, [&](int item) { return fingerprints[item].thumbnail->mean; });

  Sets copies(order.size());
  context.ForEach(kStage, Size(order), [&](int rank, int /*worker*/) {
    Picture own;
    Picture other;
    copies[rank] = {order[rank]};
    for (const int suspect : Suspects(fingerprints, order, rank)) {
      if (own.planes.empty()) load(order[rank], own);
      load(suspect, other);
      if (AreOnePicture(own, other)) copies[rank].push_back(suspect);
    }
  });
  Sets versions;
  Sets series;
  for (const std::vector<int>& set : SetsOf(MergeGroups(count, {}, copies)))
    (Size(set) > std::max(kMaxVersions, count / 10) ? series : versions).push_back(set);
  return {SetsOf(MergeGroups(count, originals, versions)), std::move(series)};
}

std::vector<int> MergeGroups(int items, std::span<const int> groups,
                             std::span<const std::vector<int>> sets) {
  boost::disjoint_sets_with_storage<> merged(items);
  std::map<int, int> first_members;
  for (int item = 0; item < Size(groups); ++item)
    merged.union_set(item, first_members.emplace(groups[item], item).first->second);
  for (const std::vector<int>& set : sets) {
    for (const int item : set) merged.union_set(item, set[0]);
  }
  std::vector<int> numbers = Iota(items);
  for (int& number : numbers) number = static_cast<int>(merged.find_set(number));
  return numbers;
}

}  // namespace patchlex
