// Laplacian sparse coding, LScSPM (Gao et al.). Template descriptors have codes zⱼ that were learnt
// together with the words: see codebook/dictionary.h. A new descriptor is drawn towards the codes
// of its nearest templates:
//
//   minimise over z:  ½‖x − Bz‖² + λ‖z‖₁ + β·Σ wⱼ‖z − zⱼ‖²,  wⱼ by histogram intersection.

#pragma once

#include "coding/coder.h"
#include "coding/lasso_dictionary.h"
#include "coding/stored_codes.h"

namespace patchlex {

class LaplacianCoder final : public Coder {
 public:
  struct Options {
    float sparsity = 0.2F;
    float beta = 0.1F;
    int neighbors = 5;
    int templates = 10000;
    int dictionary_iterations = 10;

    void Declare(OptionTable& table) {
      table.Add("sparsity", sparsity, {1e-6, 1e6}, "λ, the weight of the sum of magnitudes.");
      table.Add("beta", beta, {0, 1e6}, "β, the pull towards similar descriptors' codes.");
      table.Add("neighbors", neighbors, {1, 64}, "The nearest templates that pull on a code.");
      table.Add("templates", templates, {2, 1e6},
                "Training descriptors that are kept, with their codes.");
      table.Add("dictionary_iterations", dictionary_iterations, {0, 1000},
                "Rounds of coding the templates and refitting the words.");
    }
  };

  static void StoreTemplates(Matrix<float> templates, std::span<const StoredCode> codes,
                             Codebook& codebook);

  LaplacianCoder(const Options& options, const Codebook& codebook);

  void Encode(const DescriptorView& descriptors, CodeSink& sink) const override;

 private:
  Options options_;
  LassoDictionary dictionary_;
  FloatView templates_;
  Matrix<float> histograms_;
  std::vector<StoredCode> codes_;
  WordSearch search_;
};

}  // namespace patchlex
