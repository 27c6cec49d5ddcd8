#include <cmath>

#include "classifier/svm.h"
#include "kernels/vector_ops.h"
#include "linalg/gram.h"

namespace patchlex {
namespace {

// Two ways to keep w·xᵢ up to date as the coefficients change.
class GramMargins {
 public:
  explicit GramMargins(FloatView gram) : gram_(gram), margins_(gram.rows()) {}
  float At(int i) const { return margins_[i]; }
  void Add(int i, float step) { kernels::AddScaled(step, gram_[i], margins_); }

 private:
  FloatView gram_;
  std::vector<float> margins_;
};

class VectorMargins {
 public:
  explicit VectorMargins(FloatView vectors) : vectors_(vectors), weights_(vectors.cols()) {}
  float At(int i) const { return kernels::Dot(weights_, vectors_[i]); }
  void Add(int i, float step) { kernels::AddScaled(step, vectors_[i], weights_); }

 private:
  FloatView vectors_;
  std::vector<float> weights_;
};

class LinearSolver final : public SvmSolver {
 public:
  LinearSolver(FloatView vectors, LinearForm form, const Context& context) : vectors_(vectors) {
    if (form == LinearForm::kGram) gram_ = LinearGram(vectors, context);
    for (int i = 0; i < vectors.rows(); ++i)
      squared_lengths_.push_back(kernels::Dot(vectors[i], vectors[i]));
  }

  void Solve(const SvmTask& task, Random random, SvmSolution& solution) const override {
    gram_.rows() > 0 ? Descend(GramMargins(gram_), task, random, solution)
                     : Descend(VectorMargins(vectors_), task, random, solution);
  }

  float MeanSquaredLength() const override {
    return kernels::Sum(squared_lengths_) / static_cast<float>(vectors_.rows());
  }

 private:
  template <typename Margins>
  void Descend(Margins margins, const SvmTask& task, Random& random, SvmSolution& solution) const {
    constexpr int kMaxSweeps = 2000;
    const int n = vectors_.rows();
    std::vector<float>& betas = solution.betas;
    betas.resize(n);
    double bias = 0;  // The weight of a constant feature of 1.
    const auto move = [&](int i, float step) {
      margins.Add(i, step);
      bias += step;
    };
    std::vector<int> all;
    for (int i = 0; i < n; ++i) {
      if (task.costs[i] > 0) all.push_back(i);
      if (betas[i] != 0) move(i, betas[i]);
    }

    // Sweeps skip the items that are safely outside the margin, until the rest have converged.
    std::vector<int> active = all;
    float worst = 0;
    for (int sweep = 0; sweep < kMaxSweeps; ++sweep) {
      const bool is_full = active.size() == all.size();
      const float previous_worst = std::exchange(worst, 0);
      random.Shuffle(active);
      std::erase_if(active, [&](int i) {
        const float alpha = task.signs[i] * betas[i];
        const float ridge = 0.5F / task.costs[i];
        const float gradient =
            task.signs[i] * (margins.At(i) + static_cast<float>(bias)) - 1 + ridge * alpha;
        if (alpha == 0 && gradient >= 0) return sweep > 0 && gradient > previous_worst;
        worst = std::max(worst, std::abs(gradient));
        if (std::abs(gradient) > task.tolerance / 4) {
          const float beta =
              task.signs[i] * std::max(alpha - gradient / (squared_lengths_[i] + 1 + ridge), 0.0F);
          move(i, beta - std::exchange(betas[i], beta));
        }
        return false;
      });
      if (worst > task.tolerance) continue;
      if (is_full) break;
      active = all;
    }

    solution.bias = static_cast<float>(bias);
    solution.margins.resize(n);
    for (int i = 0; i < n; ++i) solution.margins[i] = margins.At(i) + solution.bias;
  }

  FloatView vectors_;
  kernels::PaddedMatrix gram_;
  std::vector<float> squared_lengths_;
};

}  // namespace

// The Gram matrix is used while it is no larger than the vectors themselves.
LinearForm ChooseLinearForm(int items, int dimension) {
  return items <= std::max(dimension, 2048) ? LinearForm::kGram : LinearForm::kVectors;
}

std::unique_ptr<SvmSolver> MakeLinearSolver(FloatView vectors, LinearForm form,
                                            const Context& context) {
  return std::make_unique<LinearSolver>(vectors, form, context);
}

}  // namespace patchlex
