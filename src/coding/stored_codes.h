// Codes kept in memory, for learning and for callers who want the codes themselves.

#pragma once

#include <vector>

#include "coding/coder.h"
#include "patchlex/context.h"

namespace patchlex {

struct StoredCode {
  std::vector<int> words;
  std::vector<float> weights;

  StoredCode() = default;
  explicit StoredCode(const Code& code)
      : words(code.words.begin(), code.words.end()),
        weights(code.weights.begin(), code.weights.end()) {}
  Code view() const { return {words, weights}; }
};

class CodeStore final : public CodeSink {
 public:
  explicit CodeStore(std::span<StoredCode> codes, std::vector<SolveSummary>* summaries = nullptr)
      : codes_(codes), summaries_(summaries) {}

  void Add(int descriptor, const Code& code) override { codes_[descriptor] = StoredCode(code); }
  std::vector<SolveSummary>* summaries() override { return summaries_; }

 private:
  std::span<StoredCode> codes_;
  std::vector<SolveSummary>* summaries_;
};

// Codes on all threads, region by region or block by block where the coder allows it.
std::vector<StoredCode> EncodeAll(const Coder& coder, const DescriptorView& descriptors,
                                  const Context& context,
                                  std::vector<SolveSummary>* summaries = nullptr);

}  // namespace patchlex
