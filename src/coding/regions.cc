#include "coding/regions.h"

#include <map>

#include "core/numeric.h"
#include "features/descriptor_transform.h"

namespace patchlex {
namespace {

// Halves `members` across their wider extent until the parts are small.
void Tile(const DescriptorView& descriptors, std::span<int> members, std::vector<Region>& tiles) {
  constexpr int kTileSize = 64;
  if (Size(members) <= kTileSize) {
    std::ranges::sort(members);
    tiles.push_back({Size(tiles), {members.begin(), members.end()}});
    return;
  }
  const auto along = [&](int axis) {
    return [&, axis](int i) { return std::pair(PositionOf(descriptors, i)[axis], i); };
  };
  const auto extent = [&](int axis) {
    const auto [low, high] = std::ranges::minmax(members, {}, along(axis));
    return along(axis)(high).first - along(axis)(low).first;
  };
  const int half = Size(members) / 2;
  std::ranges::nth_element(members, members.begin() + half, {},
                           along(extent(1) > extent(0) ? 1 : 0));
  Tile(descriptors, members.first(half), tiles);
  Tile(descriptors, members.subspan(half), tiles);
}

}  // namespace

std::vector<Region> FindRegions(const DescriptorView& descriptors) {
  std::vector<Region> regions;
  if (descriptors.regions.empty()) {
    std::vector<int> all = Iota(descriptors.values.rows());
    Tile(descriptors, all, regions);
    return regions;
  }
  std::map<int, std::vector<int>> members;
  for (int i = 0; i < Size(descriptors.regions); ++i) members[descriptors.regions[i]].push_back(i);
  for (auto& [number, list] : members) regions.push_back({number, std::move(list)});
  return regions;
}

}  // namespace patchlex
