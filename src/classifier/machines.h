// One machine per class against all the others, as a solver leaves them.

#pragma once

#include "classifier/held_out.h"
#include "core/option_table.h"
#include "patchlex/context.h"

namespace patchlex {

struct SvmOptions {
  enum class Kernel { kLinear, kIntersection };

  Kernel kernel = Kernel::kLinear;
  double c = 0;
  bool balanced = true;
  int folds = 5;
  float tolerance = 1e-3F;

  bool is_linear() const { return kernel == Kernel::kLinear; }

  // Predictions settle long before the objective does.
  SvmOptions ForValidation() const {
    return {kernel, c, balanced, folds, std::max(tolerance, 0.01F)};
  }

  void Declare(OptionTable& table) {
    table.AddChoice("kernel", kernel, {"linear", "intersection"},
                    "The kernel between pooled vectors.");
    table.Add("c", c, {0, 1e6}, "The cost of a training error. 0 chooses it by cross-validation.");
    table.Add("balanced", balanced, "Weigh images so that every class counts equally.");
    table.Add("folds", folds, {2, 100},
              "Folds for choosing C and for the estimate of accuracy. If no class has twice as "
              "many images, each fold takes one per class.");
    table.Add("tolerance", tolerance, {1e-6, 1},
              "The largest violation of optimality that is left.");
  }
};

struct ClassifierTraining {
  std::vector<Split> Folds(const SvmOptions& options) const;

  // Each item's cost: C, weighed for its class, or 0 if it is not among `items`.
  std::vector<float> Costs(const SvmOptions& options, double c, std::span<const int> items) const;

  std::vector<int> RandomOrder() const {
    return Random(seed, Stream::kSubset, 3).Choose(Size(labelling.labels), Size(labelling.labels));
  }

  Labelling labelling;
  std::uint64_t seed;
  std::vector<int> spent = {};  // Rising. They have made a choice already, so no fold tests them.
};

// The machines Σ βᵢ·κ(xᵢ, x) + bias that a split's training items give.
struct Fit {
  Matrix<float> betas;  // A row per class, and a column per item up to the last that takes part.
  std::vector<float> biases;
  Matrix<float> scores;  // A row for each of the split's test items.
};

// Where the bias is the weight of a constant feature.
inline float BiasOf(std::span<const float> betas) {
  return static_cast<float>(std::accumulate(betas.begin(), betas.end(), 0.0));
}

constexpr int kNoFold = -1;

// A solver that has been validated, and is ready to be fitted to any of its items.
struct Machines {
  double c = 0;
  HeldOut held_out;

  // With the setting that validation chose; or, less exactly, that it chose without one fold.
  std::function<Fit(const Split& split, int fold, const Context& context)> fit;

  // A random order of the items, in which `fit` is cheap for the first few.
  std::vector<int> order;
};

// For vectors of unit length, with 10 in the middle. Rising, so that each solve starts the next.
std::vector<double> CandidateCosts(const SvmOptions& options, FloatView gram);

constexpr std::string_view kTrainingStage = "Training the classifier";

}  // namespace patchlex
