// One machine per class against all the others, as a solver leaves them.

#pragma once

#include "classifier/held_out.h"
#include "core/option_table.h"
#include "core/tensors.h"
#include "patchlex/context.h"

namespace patchlex {

struct SvmOptions {
  enum class Kernel { kLinear, kIntersection };

  Kernel kernel = Kernel::kLinear;
  double c = 0;
  bool balanced = true;
  int folds = 5;
  float tolerance = 1e-3F;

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

  Labelling labelling;
  std::uint64_t seed;
  bool validates = true;  // Even if C is given. Calibration needs it.
};

struct Machines {
  Tensors tensors;  // "weights", "biases", and for the intersection kernel "support_vectors".
  double c = 0;
  HeldOut held_out;
  Matrix<float> sketches;  // Each item's SketchedEntries().
};

Machines TrainSvms(const SvmOptions& options, FloatView vectors, const ClassifierTraining& training,
                   const Context& context);

}  // namespace patchlex
