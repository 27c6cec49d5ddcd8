#include "coding/stored_codes.h"

#include "coding/regions.h"

namespace patchlex {
namespace {

constexpr std::string_view kStage = "Coding descriptors";

void EncodeRegions(const Coder& coder, const DescriptorView& descriptors, const Context& context,
                   std::span<StoredCode> codes, std::vector<SolveSummary>* summaries) {
  const std::vector<Region> regions = FindRegions(descriptors);
  std::vector<std::vector<SolveSummary>> reports(regions.size());
  context.ForEach(kStage, Size(regions), [&](int r, int /*worker*/) {
    const auto& [number, members] = regions[r];
    const Matrix<float> values = SelectRows(descriptors.values, members);
    std::vector<StoredCode> own(members.size());
    CodeStore store(own, summaries != nullptr ? &reports[r] : nullptr);
    coder.Encode({values, {}, std::vector<int>(members.size(), number)}, store);
    for (int i = 0; i < Size(members); ++i) codes[members[i]] = std::move(own[i]);
  });
  if (summaries == nullptr) return;
  for (const auto& report : reports)
    summaries->insert(summaries->end(), report.begin(), report.end());
}

}  // namespace

std::vector<StoredCode> EncodeAll(const Coder& coder, const DescriptorView& descriptors,
                                  const Context& context, std::vector<SolveSummary>* summaries) {
  std::vector<StoredCode> codes(descriptors.values.rows());
  if (coder.traits().uses_regions) {
    EncodeRegions(coder, descriptors, context, codes, summaries);
  } else if (coder.traits().is_joint) {
    CodeStore store(codes, summaries);
    coder.Encode(descriptors, store);
  } else {
    context.ForEachRange(kStage, Size(codes), 10 * kCodingBlock, [&](int first, int size) {
      CodeStore store(std::span<StoredCode>(codes).subspan(first, size));
      coder.Encode({descriptors.values.Rows(first, size)}, store);
    });
  }
  return codes;
}

}  // namespace patchlex
