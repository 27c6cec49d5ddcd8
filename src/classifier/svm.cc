#include "classifier/svm.h"

#include <cmath>

#include "kernels/vector_ops.h"
#include "linalg/box_qp.h"

namespace patchlex {

void SolveLinearSvm(FloatView gram, const SvmTask& task, Random random, SvmSolution& solution) {
  constexpr int kMaxSweeps = 2000;
  const int n = gram.rows();
  std::vector<float>& betas = solution.betas;
  std::vector<float>& margins = solution.margins;
  betas.resize(n);
  margins.assign(n, 0);
  double bias = 0;  // The weight of a constant feature of 1.
  const auto move = [&](int i, float step) {
    kernels::AddScaled(step, gram[i], margins);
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
          task.signs[i] * (margins[i] + static_cast<float>(bias)) - 1 + ridge * alpha;
      if (alpha == 0 && gradient >= 0) return sweep > 0 && gradient > previous_worst;
      worst = std::max(worst, std::abs(gradient));
      if (std::abs(gradient) > task.tolerance / 4) {
        const float beta =
            task.signs[i] * std::max(alpha - gradient / (gram(i, i) + 1 + ridge), 0.0F);
        move(i, beta - std::exchange(betas[i], beta));
      }
      return false;
    });
    if (worst > task.tolerance) continue;
    if (is_full) break;
    active = all;
  }
  solution.bias = static_cast<float>(bias);
  kernels::Affine(1, margins, solution.bias, margins);
}

void SolveKernelSvm(FloatView gram, const SvmTask& task, Random /*random*/, SvmSolution& solution) {
  BoxQp problem{.kernel = gram, .linear = task.signs, .lower = {}, .upper = {}};
  for (int i = 0; i < gram.rows(); ++i) {
    problem.lower.push_back(std::min(task.signs[i] * task.costs[i], 0.0F));
    problem.upper.push_back(std::max(task.signs[i] * task.costs[i], 0.0F));
  }
  solution.betas.resize(gram.rows());
  BoxQpSummary summary = SolveBoxQp(problem, task.tolerance, solution.betas);
  solution.bias = -summary.level;
  solution.margins = std::move(summary.gradient);
  kernels::AddScaled(1, task.signs, solution.margins);
  kernels::Affine(1, solution.margins, solution.bias, solution.margins);
}

}  // namespace patchlex
