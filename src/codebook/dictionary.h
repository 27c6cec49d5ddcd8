// Dictionary learning: words of length at most 1 that minimise the sparse coders' own objectives,
// by alternating between the codes Z and the words B.

#pragma once

#include "codebook/learning.h"
#include "coding/laplacian.h"
#include "coding/sparse.h"

namespace patchlex {

// Σ ½‖x − Bz‖² + λ‖z‖₁ over the sample.
void LearnDictionary(const SparseCoder::Options& options, const Learning& learning,
                     Codebook& codebook);

// The same over a random set of templates, plus β·tr(Z·L·Zᵀ). L is the Laplacian of the graph that
// joins each template to its nearest ones, weighted by histogram intersection.
void LearnLaplacianDictionary(const LaplacianCoder::Options& options, const Learning& learning,
                              Codebook& codebook);

// Minimises ‖X − BZ‖² over words of length at most 1, by block coordinate descent.
void RefitWords(FloatView descriptors, std::span<const StoredCode> codes, int sweeps,
                Matrix<float>& words);

}  // namespace patchlex
