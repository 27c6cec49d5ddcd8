// One machine per class against all the others. The highest score wins.

#pragma once

#include <optional>
#include <span>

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
    table.Add("folds", folds, {2, 100}, "Folds for choosing C and for the estimate of accuracy.");
    table.Add("tolerance", tolerance, {1e-6, 1},
              "The largest violation of optimality that is left.");
  }
};

class Classifier {
 public:
  // Checks the tensors' shapes.
  Classifier(const SvmOptions& options, int classes, int dimension, Tensors tensors);

  void Score(std::span<const float> vector, std::span<float> scores) const;

  // "weights" has a row per class, over the dimensions or else over the rows of "support_vectors".
  const Tensors& tensors() const { return tensors_; }

 private:
  Tensors tensors_;
  bool is_linear_;
};

struct TrainedClassifier {
  Classifier classifier;
  double c;
  std::optional<double> estimate;  // Balanced accuracy, out of fold.
  int folds;
};

struct ClassifierTraining {
  FloatView vectors;
  std::span<const int> labels;
  int classes;
  std::uint64_t seed;
  bool wants_estimate;  // Even if C is given.
};

TrainedClassifier TrainClassifier(const SvmOptions& options, const ClassifierTraining& training,
                                  const Context& context);

inline int BestClass(std::span<const float> scores) {
  return static_cast<int>(std::ranges::max_element(scores) - scores.begin());
}

}  // namespace patchlex
