#include "coding/low_rank_solver.h"

#include <cmath>

#include "kernels/solver_steps.h"
#include "linalg/dense.h"

namespace patchlex {
namespace {

using kernels::Combine;
using kernels::PaddedMatrix;

// A tighter tolerance needs singular values that are shrunk exactly.
constexpr float kLooseTolerance = 0.01F;
constexpr float kMaxPenalty = 1e6F;

double SquaredDistance(const PaddedMatrix& a, const PaddedMatrix& b) {
  return kernels::SquaredDistance(a.values(), b.values());
}

}  // namespace

void LowRankSolver::Options::Declare(OptionTable& table) {
  table.Add("lambda1", lambda1, {0, 1e6}, "λ₁, the weight of the nuclear norm. 0 gives the lasso.");
  table.Add("lambda2", lambda2, {0, 1e6}, "λ₂, the weight of the sum of magnitudes.");
  table.Add("spared", spared, {0, 1024},
            "Leave this many of the largest singular values out of the nuclear norm. Slower.");
  table.Add("nonnegative", nonnegative, "Keep the codes at 0 or above.");
  table.Add("tolerance", tolerance, {0, 1},
            "Stop when the primal and dual residuals, relative to the descriptors, are below "
            "this. Under 0.01, singular values are shrunk exactly, which is slower.");
  table.Add("max_iterations", max_iterations, {1, 1e6},
            "Stop after this many steps at the latest.");
  table.Add("penalty", penalty, {1e-4, kMaxPenalty},
            "u, the augmented Lagrangian's first penalty.");
  table.Add("penalty_growth", penalty_growth, {1, 10}, "ρ, which multiplies u after each step.");
  table.Add("relaxation", relaxation, {0.1, 1.99}, "Over-relaxation. 1 is the paper's plain step.");
}

SolveSummary LowRankSolver::Solve(const Options& options, FloatView x, FloatView d) {
  const int n = x.rows();
  const int m = d.rows();
  const bool is_low_rank = options.lambda1 > 0;
  const int copies = is_low_rank ? 2 : 1;
  float u = options.penalty;

  gram_.Resize(m, m);
  packed_.Pack(d);
  kernels::Multiply(d, packed_, gram_);
  correlation_.Resize(m, n);
  packed_.Pack(x);
  kernels::Multiply(d, packed_, correlation_);
  Factor(u, copies);
  for (Dense* matrix : {&z1_, &z2_, &z3_, &v1_, &v2_, &sum_, &previous_}) matrix->Reset(m, n);

  double squared_size = 1e-30;
  for (int i = 0; i < n; ++i) squared_size += kernels::Dot(x[i], x[i]);

  SolveSummary summary{.descriptors = n, .words = m};
  while (!summary.converged && summary.iterations < options.max_iterations) {
    // Z₃ ← (DᵀD + 2uI)⁻¹(DᵀX − Y₁ − Y₂ + uZ₁ + uZ₂), where uZᵢ − Yᵢ is now uVᵢ.
    std::swap(z3_, previous_);
    kernels::WeightedSum({{correlation_.values().data(), v1_.values().data(), v2_.values().data()}},
                         {{1 / u, 1, 1}}, sum_.values());
    kernels::Multiply(inverse_, sum_, z3_);
    const double dual = copies * Square<double>(u) * SquaredDistance(z3_, previous_);

    if (const float growth = std::min(options.penalty_growth, kMaxPenalty / u); growth > 1) {
      u *= growth;
      Factor(u, copies);
      if (is_low_rank)
        Combine(1 - 1 / growth, z3_.values(), 1 / growth, v1_.values(), v1_.values());
      Combine(1 - 1 / growth, z3_.values(), 1 / growth, v2_.values(), v2_.values());
    }

    // Zᵢ ← shrink(Z₃ + Yᵢ/u), and Yᵢ ← Yᵢ + u(Z₃ − Zᵢ), over-relaxed.
    double primal = 0;
    const auto update = [&](Dense& z, Dense& v, const auto& shrink) {
      Combine(2, z3_.values(), -1, v.values(), z.values());
      shrink();
      primal += SquaredDistance(z, z3_);
      kernels::WeightedSum({{v.values().data(), z.values().data(), z3_.values().data()}},
                           {{1, options.relaxation, -options.relaxation}}, v.values());
    };
    if (is_low_rank) {
      const bool exact = options.tolerance < kLooseTolerance;
      update(z1_, v1_, [&] { shrinker_.Shrink(options.lambda1 / u, exact, z1_, options.spared); });
    }
    update(z2_, v2_,
           [&] { kernels::ShrinkEntries(options.lambda2 / u, options.nonnegative, z2_.values()); });

    ++summary.iterations;
    summary.primal_residual = std::sqrt(primal / squared_size);
    summary.dual_residual = std::sqrt(dual / squared_size);
    summary.converged =
        std::max(summary.primal_residual, summary.dual_residual) <= options.tolerance;
  }
  return summary;
}

void LowRankSolver::Factor(float u, int copies) {
  penalty_ = u;
  inverse_.Resize(gram_.rows(), gram_.cols());
  kernels::Scale(1 / u, gram_.values(), inverse_.values());
  for (int i = 0; i < inverse_.rows(); ++i) inverse_(i, i) += static_cast<float>(copies);
  kernels::InvertPositiveDefinite(inverse_);
}

void LowRankSolver::Assess(const Options& options, FloatView x, FloatView d,
                           SolveSummary& summary) {
  const std::vector<double> singular_values = SingularValues(z2_);
  const auto penalised = singular_values.begin() + std::min(options.spared, Size(singular_values));
  summary.objective = options.lambda1 * std::reduce(penalised, singular_values.end()) +
                      options.lambda2 * kernels::AbsSum(z2_.values());
  for (int i = 0; i < x.rows(); ++i) {
    std::vector<float> error(x[i].begin(), x[i].end());
    for (int j = 0; j < d.rows(); ++j) kernels::AddScaled(-z2_(j, i), d[j], error);
    summary.objective += kernels::Dot(error, error) / 2;
  }
  // The rank is that of an exact shrinkage at the final iterate, as Z₂'s is blurred by the
  // residual.
  Combine(2, z3_.values(), -1, v1_.values(), sum_.values());
  const std::vector<double> spectrum = options.lambda1 > 0 ? SingularValues(sum_) : singular_values;
  const double cutoff = std::max<double>(options.lambda1 / penalty_, 1e-5 * spectrum.front());
  summary.rank =
      static_cast<int>(std::ranges::count_if(spectrum, [=](double s) { return s > cutoff; }));
}

}  // namespace patchlex
