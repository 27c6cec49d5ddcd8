// Lloyd's k-means from k-means++ seeds (Arthur and Vassilvitskii).

#pragma once

#include <cstdint>

#include "core/option_table.h"
#include "linalg/word_search.h"
#include "patchlex/context.h"

namespace patchlex {

struct KMeansOptions {
  int words = 1024;
  int iterations = 25;
  SearchMode search = SearchMode::kPruned;

  void Declare(OptionTable& table) {
    table.Add("words", words, {1, 65536}, "The size of the codebook.");
    table.Add("iterations", iterations, {0, 10000},
              "Rounds of k-means, at most. With 80 or more descriptors per word, each round of the "
              "first half takes a quarter of them.");
    table.AddChoice("search", search, {"pruned", "exact"},
                    "How nearest words are found, in learning and in coding. pruned finds over "
                    "99.5% of them, and is exact on data that it cannot prune.");
  }
};

// Each point's k nearest words, on all threads.
Neighbors FindNeighbors(const WordSearch& search, FloatView points, int k, const Context& context);

// Returns one word per row. Every word is the nearest one to some point. Throws a DataError if
// there are fewer distinct points than words.
Matrix<float> KMeans(const KMeansOptions& options, FloatView points, std::uint64_t seed,
                     const Context& context);

}  // namespace patchlex
