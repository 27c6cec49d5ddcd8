// The interface of every coder. A coder is a class in one file, with
//
//   struct Options { ...; void Declare(OptionTable&); };
//   Constructor(const Options&, const Codebook&);
//   void Encode(const DescriptorView&, CodeSink&) const override;
//
// and one line in pipeline/coder_table.cc. If it needs statistics of the training descriptors, it
// adds `static void Calibrate(FloatView sample, Codebook&)`. If it pools more than a weight
// per word, `static constexpr int kMoments` says how many values per dimension of the word.

#pragma once

#include <span>
#include <string_view>

#include "core/numeric.h"
#include "core/option_table.h"
#include "core/tensors.h"
#include "linalg/word_search.h"
#include "patchlex/input.h"
#include "patchlex/solve_summary.h"

namespace patchlex {

struct Codebook {
  Tensors tensors;  // "words", one per row, and whatever else a coder needs.
  SearchMode search = SearchMode::kPruned;

  FloatView words() const { return GetTensor(tensors, "words", kAnySize, kAnySize); }
};

// One descriptor's non-zero weights.
struct Code {
  std::span<const int> words;  // Empty if there is a weight for every word, in order.
  std::span<const float> weights;

  bool is_dense() const { return words.size() != weights.size(); }
  int word(int i) const { return is_dense() ? i : words[i]; }
};

// Takes codes as they are made, so that no descriptors × words matrix is ever held.
class CodeSink {
 public:
  virtual ~CodeSink() = default;

  // Called once per descriptor, in any order.
  virtual void Add(int descriptor, const Code& code) = 0;

  // Where a joint solver should append its reports, if anyone wants them: they cost extra work.
  virtual std::vector<SolveSummary>* summaries() { return nullptr; }
};

struct CoderTraits {
  int block_size = 1;             // Pooled values per word.
  bool pools_magnitudes = false;  // Whether a weight's sign is dropped in pooling.
  bool is_joint = false;          // Whether a code depends on the other descriptors.
  bool uses_regions = false;

  bool has_blocks() const { return block_size > 1; }
};

// Immutable, and safe to share between threads. The codebook must outlive it.
class Coder {
 public:
  virtual ~Coder() = default;

  virtual void Encode(const DescriptorView& descriptors, CodeSink& sink) const = 0;

  // Adds one descriptor to `sums`, which has a block per word. By default a block is the weight.
  virtual void Accumulate(std::span<const float> descriptor, const Code& code,
                          std::span<float> sums) const;

  FloatView words() const { return words_; }
  const CoderTraits& traits() const { return traits_; }

 protected:
  explicit Coder(const Codebook& codebook, const CoderTraits& traits = {})
      : words_(codebook.words()), traits_(traits) {}

  // Returns `count`, or refuses the option if the codebook has fewer words.
  int AtMostWords(std::string_view option, int count) const;

 private:
  FloatView words_;
  CoderTraits traits_;
};

// Descriptors per call of a product or a search: their scores stay in cache.
constexpr int kCodingBlock = 48;

// The options of a coder that has none.
struct NoOptions {
  void Declare(OptionTable& /*table*/) {}
};

}  // namespace patchlex
