// Pooling in reverse: from each entry's term t of a score to each descriptor's part of that score.
//
// A maximum's term goes to the descriptor that set it. A sum's term is shared by the descriptors'
// parts p. With S = Σp and A = Σ|p|, each gets
//
//   t · (p·S + ε·|p|·A) / (S² + ε·A²),
//
// which adds up to t. That is t·p/S for parts of one sign. Where the parts cancel, t·p/S would grow
// without bound, and the share turns into t·|p|/A.

#pragma once

#include "coding/stored_codes.h"
#include "pooling/pooling.h"

namespace patchlex {

// `terms` has a value per entry of the pyramid, and 0 where the entry is 0. Adds to `parts`.
void Attribute(const Pyramid& pyramid, const Coder& coder, const DescriptorView& descriptors,
               std::span<const StoredCode> codes, std::span<const float> terms,
               std::span<double> parts);

}  // namespace patchlex
