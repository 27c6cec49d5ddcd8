#include "pooling/attribution.h"

#include <cmath>

#include "features/descriptor_transform.h"
#include "kernels/vector_ops.h"

namespace patchlex {
namespace {

using Values = std::span<const float>;

// Calls visit(descriptor, entry, p, |p|) for each run of entries that a descriptor adds to.
template <typename Visit>
void ForEachPart(const Pyramid& pyramid, const Coder& coder, const DescriptorView& descriptors,
                 std::span<const StoredCode> codes, const Visit& visit) {
  std::vector<float> cell(pyramid.cell_size());
  std::vector<float> magnitudes;
  std::vector<float> buffer;
  for (int i = 0; i < Size(codes); ++i) {
    const Code code = pyramid.Pooled(codes[i].view(), buffer);
    coder.Accumulate(descriptors.values[i], code, cell);
    const auto visit_run = [&](int first, int size) {
      const std::span<float> part = std::span(cell).subspan(first, size);
      magnitudes.resize(size);
      std::ranges::transform(part, magnitudes.begin(), [](float p) { return std::abs(p); });
      pyramid.ForEachCell(PositionOf(descriptors, i),
                          [&](int offset) { visit(i, offset + first, part, magnitudes); });
      std::ranges::fill(part, 0);
    };
    const int block = coder.traits().block_size;
    if (code.is_dense()) visit_run(0, Size(cell));
    for (const int word : code.words) visit_run(word * block, block);
  }
}

}  // namespace

void Attribute(const Pyramid& pyramid, const Coder& coder, const DescriptorView& descriptors,
               std::span<const StoredCode> codes, std::span<const float> terms,
               std::span<double> parts) {
  constexpr double kEpsilon = 0.01;
  const auto for_each_part = [&](const auto& visit) {
    ForEachPart(pyramid, coder, descriptors, codes, visit);
  };
  if (pyramid.keeps_maxima()) {
    std::vector<std::pair<float, int>> best(terms.size());
    for_each_part([&](int i, int entry, Values part, Values /*magnitudes*/) {
      for (const float p : part) {
        if (p > best[entry].first) best[entry] = {p, i};
        ++entry;
      }
    });
    for (int j = 0; !codes.empty() && j < Size(terms); ++j) parts[best[j].second] += terms[j];
    return;
  }

  std::vector<float> by_sign(terms.size());  // S, and then the factor on p.
  std::vector<float> by_size(terms.size());  // A, and then the factor on |p|.
  for_each_part([&](int /*i*/, int entry, Values part, Values magnitudes) {
    kernels::AddScaled(1, part, std::span(by_sign).subspan(entry, part.size()));
    kernels::AddScaled(1, magnitudes, std::span(by_size).subspan(entry, part.size()));
  });
  for (int j = 0; j < Size(terms); ++j) {
    const double s = by_sign[j];
    const double a = by_size[j];
    const double factor = a > 1e-35 ? terms[j] / (s * s + kEpsilon * a * a) : 0;
    by_sign[j] = static_cast<float>(factor * s);
    by_size[j] = static_cast<float>(factor * kEpsilon * a);
  }
  for_each_part([&](int i, int entry, Values part, Values magnitudes) {
    parts[i] += kernels::Dot(part, std::span(by_sign).subspan(entry, part.size())) +
                kernels::Dot(magnitudes, std::span(by_size).subspan(entry, part.size()));
  });
}

}  // namespace patchlex
