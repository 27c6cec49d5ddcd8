#include "coding/coder.h"

#include "kernels/vector_ops.h"

namespace patchlex {

void Coder::Accumulate(std::span<const float> /*descriptor*/, const Code& code,
                       std::span<float> sums) const {
  if (code.is_dense()) kernels::AddScaled(1, code.weights, sums);
  for (int i = 0; i < Size(code.words); ++i) sums[code.words[i]] += code.weights[i];
}

int Coder::AtMostWords(std::string_view option, int count) const {
  if (count > words_.rows()) {
    Fail<OptionError>("coder.{} must be at most the number of words, {}, got {}", option,
                      words_.rows(), count);
  }
  return count;
}

}  // namespace patchlex
