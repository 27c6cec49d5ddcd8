#include "coding/word_field.h"

#include <cmath>
#include <limits>

#include "core/numeric.h"
#include "linalg/min_cut.h"

namespace patchlex {
namespace {

// The energy is quadratic in the picks. With
//
//   cost(i, c) = ‖x − b_c‖² + Σ_links (weight/k) · (Σ_Q ‖b_c − q‖ − Σ_P ‖b_c − p‖),
//
// swapping c in for a changes it by cost(i, c) − cost(i, a) + Σ_links (weight/k) · ‖b_c − b_a‖.
class WordField {
 public:
  WordField(FloatView distances, const Neighbors& candidates, std::span<const Link> links, int k)
      : distances_(distances),
        words_(candidates.words),
        costs_(candidates.squared_distances),
        picked_(words_.rows(), words_.cols()),
        arcs_(words_.rows()),
        degrees_(words_.rows()),
        offers_(GroupMembers(words_.values(), distances.rows())),
        swap_of_(words_.rows(), -1) {
    for (const Link& link : links) {
      const float weight = link.weight / static_cast<float>(k);
      for (const auto& [from, to] :
           {std::pair(link.first, link.second), {link.second, link.first}}) {
        arcs_[from].push_back({to, weight});
        degrees_[from] += weight;
      }
    }
    for (int site = 0; site < words_.rows(); ++site) {
      for (int candidate = 0; candidate < k; ++candidate) Toggle(site, candidate);
    }
  }

  // Returns whether any site changed.
  bool Expand(int word) {
    FindSwaps(word);
    FindBonds(word);
    // No set gains unless some member does, given its half of each of its bonds' rewards.
    best_cases_ = changes_;
    for (const Bond& bond : bonds_) {
      best_cases_[bond.first] -= bond.reward / 2;
      best_cases_[bond.second] -= bond.reward / 2;
    }
    if (std::ranges::none_of(best_cases_, [](float change) { return change < 0; })) return false;

    const std::vector<bool> chosen = CheapestSubset(changes_, bonds_);
    for (int i = 0; i < Size(swaps_); ++i) {
      if (!chosen[i]) continue;
      Toggle(swaps_[i].site, swaps_[i].out);
      Toggle(swaps_[i].site, swaps_[i].in);
    }
    return std::ranges::count(chosen, true) > 0;
  }

  const Matrix<char>& picked() const { return picked_; }

 private:
  struct Arc {
    int site;
    float weight;  // Divided by k.
  };
  struct Swap {
    int site;
    int in;
    int out;
  };

  void Toggle(int site, int candidate) {
    picked_(site, candidate) ^= 1;
    const float sign = picked_(site, candidate) != 0 ? 1 : -1;
    const std::span<const float> distances = distances_[words_(site, candidate)];
    const auto add_to = [&](int target, float weight) {
      for (int c = 0; c < words_.cols(); ++c)
        costs_(target, c) += weight * distances[words_(target, c)];
    };
    add_to(site, -sign * degrees_[site]);
    for (const Arc& arc : arcs_[site]) add_to(arc.site, sign * arc.weight);
  }

  // Lists each site's best swap for `word`, unless its neighbours could never make up for it.
  void FindSwaps(int word) {
    constexpr float kLeastGain = 1e-6F;  // Keeps rounding from swapping back and forth.
    swaps_.clear();
    changes_.clear();
    for (const int offer : offers_[word]) {
      Swap swap{.site = offer / words_.cols(), .in = offer % words_.cols(), .out = 0};
      if (picked_(swap.site, swap.in) != 0) continue;
      const auto pull = [&](int out) {
        return degrees_[swap.site] * distances_(word, words_(swap.site, out));
      };
      float change = std::numeric_limits<float>::infinity();
      for (int out = 0; out < words_.cols(); ++out) {
        if (picked_(swap.site, out) == 0) continue;
        const float own = costs_(swap.site, swap.in) - costs_(swap.site, out) + pull(out);
        if (own < change) change = own, swap.out = out;
      }
      if (!(change < 2 * pull(swap.out))) continue;
      swaps_.push_back(swap);
      changes_.push_back(change + kLeastGain * std::abs(costs_(swap.site, swap.in)));
    }
  }

  // Two linked sites that swap a and b for α together save ‖α − a‖ + ‖α − b‖ − ‖a − b‖.
  void FindBonds(int word) {
    bonds_.clear();
    for (int i = 0; i < Size(swaps_); ++i) {
      const int a = words_(swaps_[i].site, swaps_[i].out);
      for (const Arc& arc : arcs_[swaps_[i].site]) {
        const int j = swap_of_[arc.site];
        if (j < 0) continue;
        const int b = words_(arc.site, swaps_[j].out);
        const float saving = distances_(word, a) + distances_(word, b) - distances_(a, b);
        bonds_.push_back({i, j, arc.weight * std::max(saving, 0.0F)});
      }
      swap_of_[swaps_[i].site] = i;
    }
    for (const Swap& swap : swaps_) swap_of_[swap.site] = -1;
  }

  FloatView distances_;
  const Matrix<int>& words_;
  Matrix<float> costs_;
  Matrix<char> picked_;
  std::vector<std::vector<Arc>> arcs_;
  std::vector<float> degrees_;
  std::vector<std::vector<int>> offers_;  // Per word, its places in words_.

  std::vector<Swap> swaps_;
  std::vector<float> changes_;  // In the energy, if a swap is made alone.
  std::vector<float> best_cases_;
  std::vector<Bond> bonds_;
  std::vector<int> swap_of_;  // Per site; −1 for none.
};

}  // namespace

Matrix<char> PickWords(FloatView distances, const Neighbors& candidates,
                       std::span<const Link> links, int k, int max_sweeps) {
  WordField field(distances, candidates, links, k);
  bool has_changed = true;
  for (int sweep = 0; sweep < max_sweeps && has_changed; ++sweep) {
    has_changed = false;
    for (int word = 0; word < distances.rows(); ++word) has_changed |= field.Expand(word);
  }
  return field.picked();
}

}  // namespace patchlex
