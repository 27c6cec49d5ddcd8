#include "pipeline/sampling.h"

#include <cstring>

#include "core/random.h"
#include "pipeline/describer.h"
#include "pipeline/faults.h"

namespace patchlex {

Descriptors SampleDescriptors(const Config& config, const Screened& items, const Context& context) {
  if (config.sample.descriptors < config.codebook.words) {
    Fail<OptionError>("sample.descriptors must be at least codebook.words, {}, got {}",
                      config.codebook.words, config.sample.descriptors);
  }
  const int count = Size(items.dataset.inputs);
  const std::vector<int> drawn =
      Random(config.sample.seed, Stream::kSubset)
          .Subset(config.sample.images > 0 ? config.sample.images : count, count);
  const std::vector<Input> inputs = Select(items.dataset.inputs, drawn);
  const auto* given = std::get_if<DescriptorView>(inputs.data());
  const int dimension =
      given != nullptr ? given->values.cols() : DescriptorDimension(config.image, config.sift);
  const int share = DivideUp(config.sample.descriptors, Size(inputs));
  Descriptors sample;
  sample.values.Resize(share * Size(inputs), dimension);
  sample.positions.Resize(share * Size(inputs), 2);

  std::vector<int> counts(inputs.size());
  std::vector<std::exception_ptr> errors(inputs.size());
  std::vector<Describer> describers(context.threads());
  context.ForEach("Sampling descriptors", Size(inputs), [&](int item, int worker) {
    errors[item] = CatchNamed(inputs[item], drawn[item], [&] {
      describers[worker].Start(inputs[item], items.surveys[drawn[item]].get());
      const DescriptorView all = describers[worker].Describe(config, false);
      if (all.values.cols() != dimension) {
        Fail<DataError>("its descriptors have {} values each, but the first input's have {}",
                        all.values.cols(), dimension);
      }
      Random random(config.sample.seed, Stream::kSampling, item);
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
    for (int item = 0; item < Size(inputs); rows += counts[item++]) {
      if (rows == item * share) continue;
      const std::size_t bytes = sizeof(float) * counts[item] * matrix->cols();
      std::memmove((*matrix)[rows].data(), (*matrix)[item * share].data(), bytes);
    }
    matrix->Resize(rows, matrix->cols());
  }
  if (sample.values.empty()) Fail<DataError>("too small: no image has room for a patch");
  return sample;
}

}  // namespace patchlex
