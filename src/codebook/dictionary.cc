#include "codebook/dictionary.h"

#include <cmath>
#include <map>

#include "codebook/kmeans.h"
#include "coding/histogram_similarity.h"
#include "core/random.h"

namespace patchlex {
namespace {

constexpr std::string_view kDictionaryStage = "Learning the dictionary";
constexpr int kWordSweeps = 3;

Matrix<float>& UnitWords(Codebook& codebook) {
  Matrix<float>& words = codebook.tensors.at("words");
  for (int j = 0; j < words.rows(); ++j) kernels::NormalizeL2(words[j]);
  return words;
}

using Graph = std::vector<std::map<int, float>>;

Graph SimilarityGraph(FloatView templates, int k, SearchMode mode, const Context& context) {
  const Neighbors near = FindNeighbors(WordSearch(templates, mode), templates,
                                       std::min(k + 1, templates.rows()), context);
  const Matrix<float> histograms = AsHistograms(templates);
  Graph graph(templates.rows());
  for (int i = 0; i < templates.rows(); ++i) {
    for (const int j : near.words[i]) {
      if (j != i) graph[i][j] = graph[j][i] = HistogramSimilarity(histograms[i], histograms[j]);
    }
  }
  return graph;
}

// Each sweep recodes every template against its neighbours' previous codes. Such Jacobi sweeps
// run in parallel, and converge because a Laplacian is diagonally dominant.
void CodeTemplates(const LaplacianCoder::Options& options, FloatView templates, const Graph& graph,
                   FloatView words, int sweeps, const Context& context,
                   std::vector<StoredCode>& codes) {
  const LassoDictionary dictionary(words);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    const std::vector<StoredCode> previous = codes;
    context.ForEachRange(
        kDictionaryStage, templates.rows(), 4 * kCodingBlock, [&](int first, int size) {
          const auto find_attractors = [&](int i,
                                           std::vector<LassoDictionary::Attractor>& attractors) {
            if (previous[first + i].words.empty() && sweep == 0)
              return;  // Start from the plain lasso.
            for (const auto& [j, similarity] : graph[first + i]) {
              attractors.push_back({options.beta * similarity, previous[j].view()});
            }
          };
          CodeStore store(std::span<StoredCode>(codes).subspan(first, size));
          dictionary.Encode(templates.Rows(first, size), options.sparsity, find_attractors, store);
        });
  }
}

}  // namespace

void RefitWords(FloatView descriptors, std::span<const StoredCode> codes, int sweeps,
                Matrix<float>& words) {
  Matrix<float> overlaps(words.rows(), words.rows());  // Z·Zᵀ.
  Matrix<float> targets(words.rows(), words.cols());   // Z·Xᵀ.
  for (int i = 0; i < Size(codes); ++i) {
    const auto& [used, weights] = codes[i];
    for (int a = 0; a < Size(used); ++a) {
      kernels::AddScaled(weights[a], descriptors[i], targets[used[a]]);
      for (int b = 0; b < Size(used); ++b) overlaps(used[a], used[b]) += weights[a] * weights[b];
    }
  }
  std::vector<const float*> rows(words.rows());
  for (int j = 0; j < words.rows(); ++j) rows[j] = words[j].data();
  std::vector<float> step(words.cols());
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    for (int j = 0; j < words.rows(); ++j) {
      if (!std::isnormal(overlaps(j, j))) continue;
      kernels::WeightedSum(rows, overlaps[j], step);
      kernels::Combine(1, targets[j], -1, step, step);
      kernels::AddScaled(1 / overlaps(j, j), step, words[j]);
      if (kernels::Dot(words[j], words[j]) > 1) kernels::NormalizeL2(words[j]);
    }
  }
}

void LearnDictionary(const SparseCoder::Options& options, const Learning& learning,
                     Codebook& codebook) {
  if (learning.keeps_words) return;
  Matrix<float>& words = UnitWords(codebook);
  for (int iteration = 0; iteration < options.dictionary_iterations; ++iteration) {
    const Context round =
        learning.context.Within({kDictionaryStage, iteration, options.dictionary_iterations});
    RefitWords(learning.sample, EncodeAll(SparseCoder(options, codebook), {learning.sample}, round),
               kWordSweeps, words);
  }
  learning.context.Report({kDictionaryStage, 1, 1});
}

void LearnLaplacianDictionary(const LaplacianCoder::Options& options, const Learning& learning,
                              Codebook& codebook) {
  constexpr int kSweepsPerRound = 2;
  constexpr int kFinalSweeps = 20;
  const int available = learning.sample.rows();
  Matrix<float> templates =
      SelectRows(learning.sample, Random(learning.seed, Stream::kTemplates)
                                      .Choose(std::min(options.templates, available), available));
  const int rounds = learning.keeps_words ? 0 : options.dictionary_iterations;
  const auto in_round = [&](int round) {
    return learning.context.Within({kDictionaryStage, round, rounds + 1});
  };
  const Graph graph = SimilarityGraph(templates, options.neighbors, codebook.search, in_round(0));

  Matrix<float>& words = learning.keeps_words ? codebook.tensors.at("words") : UnitWords(codebook);
  std::vector<StoredCode> codes(templates.rows());
  for (int round = 0; round < rounds; ++round) {
    CodeTemplates(options, templates, graph, words, kSweepsPerRound, in_round(round), codes);
    RefitWords(templates, codes, kWordSweeps, words);
  }
  CodeTemplates(options, templates, graph, words, kFinalSweeps, in_round(rounds), codes);
  LaplacianCoder::StoreTemplates(std::move(templates), codes, codebook);
  learning.context.Report({kDictionaryStage, 1, 1});
}

}  // namespace patchlex
