#include "coding/laplacian.h"

#include "coding/histogram_similarity.h"

namespace patchlex {

// Row j of "template_codes" is template j's (word, weight) pairs, padded with zeros.
void LaplacianCoder::StoreTemplates(Matrix<float> templates, std::span<const StoredCode> codes,
                                    Codebook& codebook) {
  int longest = 1;
  for (const StoredCode& code : codes) longest = std::max(longest, Size(code.words));
  Matrix<float> pairs(Size(codes), 2 * longest);
  for (int j = 0; j < Size(codes); ++j) {
    for (int i = 0; i < Size(codes[j].words); ++i) {
      pairs(j, 2 * i) = static_cast<float>(codes[j].words[i]);
      pairs(j, 2 * i + 1) = codes[j].weights[i];
    }
  }
  codebook.tensors["templates"] = std::move(templates);
  codebook.tensors["template_codes"] = std::move(pairs);
}

LaplacianCoder::LaplacianCoder(const Options& options, const Codebook& codebook)
    : Coder(codebook, {.pools_magnitudes = true}),
      options_(options),
      dictionary_(words()),
      templates_(GetTensor(codebook.tensors, "templates", kAnySize, words().cols())),
      histograms_(AsHistograms(templates_)),
      codes_(templates_.rows()),
      search_(templates_, codebook.search) {
  if (options.neighbors > templates_.rows()) {
    Fail<OptionError>("coder.neighbors must be at most the number of templates, {}, got {}",
                      templates_.rows(), options.neighbors);
  }
  const FloatView pairs =
      GetTensor(codebook.tensors, "template_codes", templates_.rows(), kAnySize);
  for (int j = 0; j < pairs.rows(); ++j) {
    for (int i = 0; i + 1 < pairs.cols() && pairs(j, i + 1) != 0; i += 2) {
      if (pairs(j, i) < 0 || pairs(j, i) >= static_cast<float>(words().rows())) {
        Fail<DataError>("the tensor 'template_codes' names a word that does not exist");
      }
      codes_[j].words.push_back(static_cast<int>(pairs(j, i)));
      codes_[j].weights.push_back(pairs(j, i + 1));
    }
  }
}

void LaplacianCoder::Encode(const DescriptorView& descriptors, CodeSink& sink) const {
  Neighbors near;
  search_.Find(descriptors.values, options_.neighbors, near);
  const Matrix<float> histograms = AsHistograms(descriptors.values);
  const auto find_attractors = [&](int i, std::vector<LassoDictionary::Attractor>& attractors) {
    for (const int j : near.words[i]) {
      const float similarity = HistogramSimilarity(histograms[i], histograms_[j]);
      attractors.push_back({options_.beta * similarity, codes_[j].view()});
    }
  };
  dictionary_.Encode(descriptors.values, options_.sparsity, find_attractors, sink);
}

}  // namespace patchlex
