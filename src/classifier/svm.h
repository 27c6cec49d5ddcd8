// Two-class support vector machines, solved in the dual. A machine is f(x) = Σ βᵢ·κ(xᵢ, x) + bias.

#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/random.h"
#include "patchlex/context.h"
#include "patchlex/matrix.h"

namespace patchlex {

struct SvmTask {
  std::vector<float> signs;  // ±1 for each item.
  std::vector<float> costs;  // Each item's C; 0 holds it out.
  float tolerance;
};

struct SvmSolution {
  std::vector<float> betas;  // Empty, or a start for the next solve on the same items.
  float bias = 0;
  std::vector<float> margins;  // f at every item, the held-out ones included.
};

// One set of training vectors, prepared for any number of tasks. Safe to share between threads.
class SvmSolver {
 public:
  virtual ~SvmSolver() = default;
  virtual void Solve(const SvmTask& task, Random random, SvmSolution& solution) const = 0;

  // The mean of κ(x, x), with which C should vary inversely.
  virtual float MeanSquaredLength() const = 0;
};

// LIBLINEAR's default problem, by dual coordinate descent (Hsieh et al.):
//
//   minimise  ½‖w‖² + ½·bias² + Σ Cᵢ·max(0, 1 − yᵢ·(w·xᵢ + bias))².
//
// A step on the Gram matrix costs one value per item; on the vectors, two per dimension.
enum class LinearForm { kGram, kVectors };
LinearForm ChooseLinearForm(int items, int dimension);
std::unique_ptr<SvmSolver> MakeLinearSolver(FloatView vectors, LinearForm form,
                                            const Context& context);

// LIBSVM's problem, with the hinge loss and a free bias, for κ(x, y) = Σ min(x, y).
std::unique_ptr<SvmSolver> MakeIntersectionSolver(FloatView vectors, const Context& context);

}  // namespace patchlex
