#pragma once

#include "codebook/learning.h"
#include "coding/fisher.h"

namespace patchlex {

// Fits a Gaussian mixture with diagonal covariances by expectation-maximisation, from means at the
// codebook's words. Adds the tensors "variances" and "priors".
void LearnMixture(const FisherCoder::Options& options, const Learning& learning,
                  Codebook& codebook);

}  // namespace patchlex
