// The Markov random field of `lcsrc`. Each site picks k of its candidate words, to minimise
//
//   Σ_sites Σ_picks ‖x − b‖²  +  Σ_links weight · D(P, Q),
//
// where P and Q are the picks at a link's two ends, and D is their energy distance:
//
//   D(P, Q) = (Σ_PQ − ½·Σ_PP − ½·Σ_QQ) / k,  with Σ_PQ the sum of ‖p − q‖ over all pairs.
//
// D is 0 for equal picks, ‖p − q‖ for k = 1, and needs no order among the picks. By the triangle
// inequality it makes each α-expansion, in which any set of sites may swap the word α in for their
// costliest pick, submodular: a minimum cut finds the best such set.

#pragma once

#include <span>
#include <vector>

#include "linalg/word_search.h"

namespace patchlex {

struct Link {
  int first;
  int second;
  float weight;
};

// picked(i, c) says whether site i picks its c-th candidate. `distances` holds ‖a − b‖ for every
// pair of words. Starts from the k nearest, and expands until a sweep changes nothing.
Matrix<char> PickWords(FloatView distances, const Neighbors& candidates,
                       std::span<const Link> links, int k, int max_sweeps);

}  // namespace patchlex
