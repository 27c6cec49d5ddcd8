#include "pipeline/sampling.h"

#include <cstring>

#include "core/random.h"
#include "kernels/sift.h"
#include "pipeline/describer.h"

namespace patchlex {
namespace {

void ThrowIfAny(std::vector<std::exception_ptr> errors) {
  constexpr int kMaxListed = 20;
  std::erase(errors, nullptr);
  if (errors.empty()) return;
  if (errors.size() == 1) std::rethrow_exception(errors[0]);
  std::string message = fmt::format("{} inputs cannot be used:", errors.size());
  bool concerns_files = false;
  for (const std::exception_ptr& pointer :
       std::span(errors).first(std::min(Size(errors), kMaxListed))) {
    try {
      std::rethrow_exception(pointer);
    } catch (const Error& error) {
      message += fmt::format("\n  {}", error.what());
      concerns_files |= dynamic_cast<const FileError*>(&error) != nullptr;
    }
  }
  if (Size(errors) > kMaxListed)
    message += fmt::format("\n  and {} more", Size(errors) - kMaxListed);
  if (concerns_files) throw FileError(message);
  throw DataError(message);
}

}  // namespace

Descriptors SampleDescriptors(const Config& config, std::span<const Input> inputs,
                              const Context& context) {
  if (inputs.empty()) Fail<DataError>("there are no inputs to learn from");
  if (config.sample.descriptors < config.codebook.words) {
    Fail<OptionError>("sample.descriptors must be at least codebook.words, {}, got {}",
                      config.codebook.words, config.sample.descriptors);
  }
  const auto* given = std::get_if<DescriptorView>(inputs.data());
  const int dimension = given != nullptr ? given->values.cols() : kernels::kSiftDimension;
  const int share = DivideUp(config.sample.descriptors, Size(inputs));
  Descriptors sample;
  sample.values.Resize(share * Size(inputs), dimension);
  sample.positions.Resize(share * Size(inputs), 2);

  std::vector<int> counts(inputs.size());
  std::vector<std::exception_ptr> errors(inputs.size());
  std::vector<Describer> describers(context.threads());
  context.ForEach("Sampling descriptors", Size(inputs), [&](int item, int worker) {
    errors[item] = CatchNamed(inputs[item], item, [&] {
      describers[worker].Start(inputs[item]);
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
  ThrowIfAny(std::move(errors));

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
  return sample;
}

}  // namespace patchlex
