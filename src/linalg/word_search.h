// Nearest-word search. For x and w measured from the words' mean, the nearest word minimises
//
//   score(w) = ½‖w‖² − x·w.
//
// One matrix product scores a block of queries. The words whose score may be among the k best,
// given the product's error, are then measured directly, so distances are always exact.
//
// The exact search multiplies all dimensions. The pruned one multiplies only the words' leading
// principal components, in 16 bits, and widens the shortlist by the spread of what it left out.

#pragma once

#include <span>

#include "kernels/product.h"
#include "patchlex/matrix.h"

namespace patchlex {

enum class SearchMode { kPruned, kExact };

// Row i lists the words nearest to query i, nearest first.
struct Neighbors {
  Matrix<int> words;
  Matrix<float> squared_distances;
};

// Scores every word for each query.
class WordScorer {
 public:
  explicit WordScorer(FloatView words);

  // scores(i, j) = ½‖queries[i] − words[j]‖² + a constant of query i. Its padding is infinite.
  // `centred` receives the queries less the words' mean.
  void Score(FloatView queries, Matrix<float>& centred, kernels::PaddedMatrix& scores) const;

  // The largest distance from the words' mean to a word.
  float radius() const { return radius_; }

 private:
  Matrix<float> mean_;
  kernels::PackedVectors negated_words_;
  kernels::PaddedMatrix half_norms_;
  float radius_ = 0;
};

class WordSearch {
 public:
  // `words` must outlive the search. kPruned searches exactly if pruning would not pay.
  WordSearch(FloatView words, SearchMode mode);
  ~WordSearch();

  // `k` is at most the number of words. Safe to call from many threads.
  void Find(FloatView queries, int k, Neighbors& neighbors) const;

  int size() const { return words_.rows(); }
  bool is_pruned() const { return pruned_ != nullptr; }

 private:
  class PrunedScorer;

  FloatView words_;
  std::unique_ptr<const WordScorer> exact_;
  std::unique_ptr<const PrunedScorer> pruned_;
};

}  // namespace patchlex
