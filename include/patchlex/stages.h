// The pipeline's stages, one at a time. Each reads its own part of the options.

#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "patchlex/context.h"
#include "patchlex/input.h"
#include "patchlex/options.h"
#include "patchlex/solve_summary.h"

namespace patchlex {

// The options of "low-rank-paper", which are each stage's own defaults.
inline Options PlainOptions() { return Options("low-rank-paper"); }

// Upright, grey, from 0 to 1, and shrunk to image.max_side: the image that the other stages see.
Matrix<float> LoadImage(const Input& image, const Options& options = PlainOptions());

Descriptors ComputeDenseSift(const Input& image, const Options& options = PlainOptions());

// The region of each pixel of LoadImage(), numbered from 0.
Matrix<int> ComputeSuperpixels(const Input& image, const Options& options = PlainOptions());

// The region under each position, for DescriptorView::regions. The map may be of any size.
std::vector<int> RegionsAt(MatrixView<const int> region_map, FloatView positions);

// A descriptors × words matrix in compressed sparse row form, with each row's words in order.
struct Codes {
  int words = 0;
  std::vector<std::int64_t> row_starts = {0};
  std::vector<int> indices;
  std::vector<float> weights;
  bool is_dense = false;  // Whether the coder weighs every word.
};

// Pools any codes by the "pooling" options. `positions` is as in DescriptorView.
std::vector<float> PoolCodes(const Codes& codes, FloatView positions,
                             const Options& options = PlainOptions());

// A coder with its learnt codebook, for descriptors of any dimension. Immutable and cheap to copy.
class Vocabulary {
 public:
  using Tensors = std::map<std::string, Matrix<float>>;

  // Learns from every row of `descriptors`, by the "codebook", "refinement" and "coder" options.
  // Given `words` are kept as they are: only what else the coder needs is learnt.
  static Vocabulary Learn(FloatView descriptors, const Options& options = PlainOptions(),
                          const Context& context = Context(), FloatView words = {});

  // Restores a vocabulary from its tensors().
  Vocabulary(Tensors tensors, const Options& options);

  // For `lrsc`, appends a report on each region to `summaries`.
  Codes Encode(const DescriptorView& descriptors, const Context& context = Context(),
               std::vector<SolveSummary>* summaries = nullptr) const;

  // Codes and pools one item by the "pooling" options, as a model would.
  std::vector<float> Pool(const DescriptorView& descriptors, const Options& options) const;

  // "words", and whatever else the coder has learnt.
  const Tensors& tensors() const;

  struct Parts;

 private:
  std::shared_ptr<const Parts> parts_;
};

}  // namespace patchlex
