#include "pipeline/sampling.h"

#include <cstring>

#include "core/random.h"
#include "pipeline/workers.h"

namespace patchlex {

int DimensionOf(const Config& config, const Input& input) {
  const auto* given = std::get_if<DescriptorView>(&input);
  return given != nullptr ? given->values.cols() : DescriptorDimension(config.image, config.sift);
}

std::vector<Item> SampledItems(const Config& config, Items items) {
  const int count = config.sample.images > 0 ? config.sample.images : Size(items);
  return Select(items, Random(config.sample.seed, Stream::kSubset).Subset(count, Size(items)));
}

Descriptors SampleDescriptors(const Config& config, Items sampled, const Context& context) {
  if (config.sample.descriptors < config.codebook.words) {
    Fail<OptionError>("sample.descriptors must be at least codebook.words, {}, got {}",
                      config.codebook.words, config.sample.descriptors);
  }
  const DrawPlan plan{DivideUp(config.sample.descriptors, Size(sampled)),
                      DimensionOf(config, *sampled[0].input), 0};
  Descriptors sample = DrawDescriptors(config, sampled, plan, context);
  if (sample.values.empty()) Fail<DataError>("too small: no image has room for a patch");
  return sample;
}

Descriptors DrawDescriptors(const Config& config, Items items, const DrawPlan& plan,
                            const Context& context) {
  if (context.workers() != nullptr)
    return context.workers()->DrawDescriptors(config, items, plan, context);
  const int share = plan.share;
  const int dimension = plan.dimension;
  Descriptors sample;
  sample.values.Resize(share * Size(items), dimension);
  sample.positions.Resize(share * Size(items), 2);

  std::vector<int> counts(items.size());
  std::vector<std::exception_ptr> errors(items.size());
  std::vector<Describer> describers(context.threads());
  context.ForEach("Sampling descriptors", Size(items), [&](int item, int worker) {
    errors[item] = CatchNamed(*items[item].input, items[item].number, [&] {
      describers[worker].Start(*items[item].input, items[item].survey);
      const DescriptorView all = describers[worker].Describe(config, false);
      if (all.values.cols() != dimension) {
        Fail<DataError>("its descriptors have {} values each, but the first input's have {}",
                        all.values.cols(), dimension);
      }
      Random random(config.sample.seed, Stream::kSampling, plan.first + item);
      for (const int i : random.Choose(std::min(share, all.values.rows()), all.values.rows())) {
        const int row = item * share + counts[item]++;
        std::ranges::copy(all.values[i], sample.values[row].begin());
        std::ranges::copy(PositionOf(all, i), sample.positions[row].begin());
      }
    });
  });
  ThrowIfAny(errors);

  // Close the gaps that inputs with few descriptors have left.
  for (Matrix<float>* matrix : {&sample.values, &sample.positions}) {
    int rows = 0;
    for (int item = 0; item < Size(items); rows += counts[item++]) {
      if (rows == item * share) continue;
      const std::size_t bytes = sizeof(float) * counts[item] * matrix->cols();
      std::memmove((*matrix)[rows].data(), (*matrix)[item * share].data(), bytes);
    }
    matrix->Resize(rows, matrix->cols());
  }
  return sample;
}

}  // namespace patchlex
