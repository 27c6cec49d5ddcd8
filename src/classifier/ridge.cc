#include "classifier/ridge.h"

#include <array>
#include <cmath>

#include "kernels/vector_ops.h"
#include "linalg/large_matrices.h"

namespace patchlex {
namespace {

using kernels::PaddedMatrix;

constexpr std::string_view kValidating = "Validating";
constexpr int kRowsPerTask = 64;

// P_gg⁻¹·X_g, for each group g.
Matrix<float> SolveByGroup(FloatView p, const std::vector<std::vector<int>>& groups, FloatView x) {
  Matrix<float> solved(x.rows(), x.cols());
  PaddedMatrix own;
  for (const std::vector<int>& group : groups) {
    own.Reset(Size(group), Size(group));
    for (int i = 0; i < Size(group); ++i)
      std::ranges::copy(Select(p[group[i]], group), own[i].begin());
    kernels::InvertPositiveDefinite(own);
    for (int i = 0; i < Size(group); ++i) {
      for (int j = 0; j < Size(group); ++j)
        kernels::AddScaled(own(i, j), x[group[j]], solved[group[i]]);
    }
  }
  return solved;
}

// The items whose class has items in another group: no machine could get the others right.
std::vector<int> Testable(const Labelling& labelling, const std::vector<std::vector<int>>& groups) {
  const std::vector<int> sizes = labelling.ClassSizes();
  std::vector<int> items;
  for (const std::vector<int>& group : groups) {
    const std::vector<int> own = labelling.ClassSizes(group);
    std::ranges::copy_if(group, std::back_inserter(items), [&](int i) {
      return own[labelling.labels[i]] < sizes[labelling.labels[i]];
    });
  }
  return items;
}

// How many independent groups a mean loss is worth. A rare class that counts like the others makes
// it K²/Σ(1/g), for K testable classes of g groups each.
double EffectiveCount(const RidgeProblem& problem, std::span<const int> items) {
  const Labelling& labelling = problem.training.labelling;
  const double groups = Size(labelling.GroupsAmong(items));
  std::vector<int> counts = labelling.GroupCounts(items);
  std::erase_if(counts, [](int count) { return count < 2; });
  if (!problem.options.balanced || counts.empty()) return groups;
  double inverses = 0;
  for (const int count : counts) inverses += 1.0 / count;
  return std::min(groups, Size(counts) / inverses * Size(counts));
}

// Most data want a high C, around which the loss is flat, but overlapping classes want less. So C
// falls for as long as that helps, and stays down if the held-out labels are then clearly likelier.
double ChooseCost(const RidgeProblem& problem, const std::vector<float>& weights,
                  const std::vector<int>& items, const Context& context) {
  constexpr std::array kCosts = {50.0, 5.0, 1.0, 0.2, 0.05};
  constexpr double kClearGain = 3;  // In nats: 20 times as likely.
  std::vector<double> losses;
  for (const double c : kCosts) {
    const double loss = Ridge(problem, {weights, c}, items, context).Validate().loss;
    if (!losses.empty() && loss >= losses.back()) break;
    losses.push_back(loss);
  }
  const double gain = (losses.front() - losses.back()) * EffectiveCount(problem, items);
  return gain > kClearGain ? kCosts[losses.size() - 1] : kCosts[0];
}

}  // namespace

Ridge::Ridge(const RidgeProblem& problem, RidgeSetting setting, std::vector<int> items,
             Context context)
    : problem_(problem),
      setting_(std::move(setting)),
      items_(std::move(items)),
      context_(std::move(context)),
      targets_(Size(items_), problem.training.labelling.classes, -1),
      inverse_(Kernel(items_)) {
  const std::vector<float> costs = problem.training.Costs(problem.options, setting_.c, items_);
  for (int i = 0; i < Size(items_); ++i) {
    targets_(i, problem.training.labelling.labels[items_[i]]) = 1;
    // The least ridge is one that single precision can invert, even with identical items.
    inverse_(i, i) += std::max(0.5F / costs[items_[i]], 1e-3F * inverse_(i, i));
  }
  InvertLarge(inverse_, context_);
  coefficients_ = Product(inverse_, targets_, context_);
}

PaddedMatrix Ridge::Kernel(std::span<const int> rows) const {
  PaddedMatrix kernel;
  kernel.Reset(Size(rows), Size(items_));
  context_.ForEachRange(kValidating, Size(rows), kRowsPerTask, [&](int first, int size) {
    std::vector<float> sum(problem_.grams[0].cols());
    std::vector<const float*> parts(setting_.weights.size());
    for (int i = first; i < first + size; ++i) {
      for (int b = 0; b < Size(parts); ++b) parts[b] = problem_.grams[b].view()[rows[i]].data();
      kernels::WeightedSum(parts, setting_.weights, sum);
      std::ranges::transform(items_, kernel[i].begin(), [&](int item) { return sum[item] + 1; });
    }
  });
  return kernel;
}

Fit Ridge::ToFit(std::span<const int> tested) const {
  Fit fit{Matrix<float>(targets_.cols(), problem_.grams[0].rows()),
          {},
          Matrix<float>(Product(Kernel(tested), coefficients_, context_).view())};
  for (int c = 0; c < fit.betas.rows(); ++c) {
    for (int i = 0; i < Size(items_); ++i) fit.betas(c, items_[i]) = coefficients_(i, c);
    fit.biases.push_back(BiasOf(fit.betas[c]));
  }
  return fit;
}

Matrix<float> Ridge::HeldOutScores(const std::vector<std::vector<int>>& sets) const {
  Matrix<float> scores = SolveByGroup(inverse_, sets, coefficients_);
  kernels::Combine(1, targets_.values(), -1, scores.values(), scores.values());
  return scores;
}

Ridge::Validation Ridge::Validate() const {
  const Labelling& all = problem_.training.labelling;
  const std::vector<int> labels = Select(all.labels, items_);
  auto groups = all.GroupsAmong(items_);
  const std::vector<int> tested = Testable({labels, all.classes}, groups);

  Matrix<float> residuals = SolveByGroup(inverse_, groups, coefficients_);
  Matrix<float> scores = SelectRows(targets_, tested);
  kernels::AddScaled(-1, SelectRows(residuals, tested).values(), scores.values());
  const LogLoss loss(scores, Select(labels, tested),
                     problem_.options.balanced ? all.ClassSizes(items_) : std::vector<int>());
  Matrix<float> slopes(Size(tested), all.classes);
  Validation validation{loss.At(loss.Minimize(), slopes), std::move(groups), std::move(residuals),
                        Matrix<float>(Size(items_), all.classes)};
  for (int i = 0; i < Size(tested); ++i)
    std::ranges::copy(slopes[i], validation.slopes[tested[i]].begin());
  return validation;
}

// With E the loss's gradient by the held-out scores Y − R, and U_g = P_gg⁻¹·E_g, the gradient by K
// is P·(U·Aᵀ − B·P), where B is block-diagonal with the blocks U_g·R_gᵀ.
std::vector<double> Ridge::Gradient(const Validation& validation) const {
  const int n = Size(items_);
  const std::vector<std::vector<int>>& groups = validation.groups;
  const Matrix<float> u = SolveByGroup(inverse_, groups, validation.slopes);

  Matrix<float> transposed(targets_.cols(), n);
  Transpose(coefficients_, transposed);
  PaddedMatrix inner = Product(u, transposed, context_);
  context_.ForEach(kValidating, Size(groups), [&](int g, int /*worker*/) {
    for (const int i : groups[g]) {
      for (const int j : groups[g])
        kernels::AddScaled(-kernels::Dot(u[i], validation.residuals[j]), inverse_.view()[j],
                           inner[i]);
    }
  });
  const PaddedMatrix by_kernel = Product(inverse_, inner, context_);

  Matrix<float> terms(n, Size(setting_.weights));
  context_.ForEachRange(kValidating, n, kRowsPerTask, [&](int first, int size) {
    std::vector<float> spread(problem_.grams[0].cols());
    for (int i = first; i < first + size; ++i) {
      for (int j = 0; j < n; ++j) spread[items_[j]] = by_kernel(i, j);
      for (int b = 0; b < terms.cols(); ++b)
        terms(i, b) = kernels::Dot(spread, problem_.grams[b].view()[items_[i]]);
    }
  });
  std::vector<double> gradient(terms.cols());
  for (int i = 0; i < n; ++i) {
    for (int b = 0; b < terms.cols(); ++b) gradient[b] += terms(i, b);
  }
  return gradient;
}

RidgeSetting ChooseSetting(const RidgeProblem& problem, std::vector<float> weights, int steps,
                           const std::vector<int>& items, const Context& context) {
  constexpr double kRate = 4;
  constexpr float kLeastShare = 0.1F;  // Of the largest weight.
  const double c =
      problem.options.c > 0 ? problem.options.c : ChooseCost(problem, weights, items, context);
  for (int step = 0; step < steps; ++step) {
    const Ridge ridge(problem, {weights, c}, items, context);
    const Ridge::Validation validation = ridge.Validate();
    const double loss = validation.loss;
    if (!(loss > 0)) break;
    const std::vector<double> gradient = ridge.Gradient(validation);
    const double mean = std::inner_product(gradient.begin(), gradient.end(), weights.begin(), 0.0);
    for (int b = 0; b < Size(weights); ++b)
      weights[b] *=
          static_cast<float>(std::exp(std::clamp(kRate * (mean - gradient[b]) / loss, -1.0, 1.0)));
    kernels::NormalizeL1(weights);
  }
  const float least = steps > 0 ? kLeastShare * std::ranges::max(weights) : 0;
  std::ranges::replace_if(
      weights, [=](float weight) { return weight < least; }, 0.0F);
  kernels::NormalizeL1(weights);
  return {std::move(weights), c};
}

}  // namespace patchlex
