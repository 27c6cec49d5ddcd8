#include "coding/lasso_dictionary.h"

#include "linalg/lasso.h"

namespace patchlex {

LassoDictionary::LassoDictionary(FloatView words) : words_(words) {
  gram_.Resize(words.rows(), words.rows());
  kernels::Multiply(words, words_, gram_);
}

// Expanded, an attractor adds 2w to the Gram matrix's diagonal and 2w·zⱼ to Bᵀx.
void LassoDictionary::Encode(FloatView descriptors, float lambda, const FindAttractors& find,
                             CodeSink& sink) const {
  LassoSolver solver(gram_);
  kernels::PaddedMatrix correlations;
  std::vector<Attractor> attractors;
  for (int first = 0; first < descriptors.rows(); first += kCodingBlock) {
    const FloatView block = descriptors.Rows(first, kCodingBlock);
    correlations.Resize(block.rows(), words_.size());
    kernels::Multiply(block, words_, correlations);
    for (int i = 0; i < block.rows(); ++i) {
      attractors.clear();
      if (find) find(first + i, attractors);
      float ridge = 0;
      for (const auto& [weight, code] : attractors) {
        ridge += 2 * weight;
        for (int j = 0; j < Size(code.words); ++j)
          correlations(i, code.words[j]) += 2 * weight * code.weights[j];
      }
      solver.Solve(correlations[i], lambda, ridge);
      sink.Add(first + i, {solver.words(), solver.weights()});
    }
  }
}

}  // namespace patchlex
