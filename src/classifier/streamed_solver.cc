#include "classifier/streamed_solver.h"

#include <list>

#include "kernels/vector_ops.h"
#include "linalg/large_matrices.h"

namespace patchlex {
namespace {

constexpr int kMaxSteps = 300;

// The terms cancel, so floats would not do.
double ExactDot(std::span<const float> x, std::span<const float> y) {
  return std::transform_reduce(x.begin(), x.end(), y.begin(), 0.0, std::plus(),
                               std::multiplies<double>());
}

}  // namespace

// One class's conjugate gradients.
class StreamedSolver::Descent {
 public:
  Descent(const StreamedSolver& solver, int label, std::span<const float> costs,
          std::span<float> betas, std::span<float> scores)
      : solver_(solver),
        label_(label),
        costs_(costs),
        betas_(betas),
        scores_(scores),
        gradient_(betas.size()),
        last_gradient_(betas.size()),
        path_(betas.size()),
        path_scores_(betas.size()) {}

  std::span<const float> Gradient() {
    gradient_.swap(last_gradient_);
    double objective = ExactDot(betas_, scores_) / 2;
    for (int i = 0; i < Size(betas_); ++i) {
      const float residual = Residual(i, scores_[i]);
      gradient_[i] = betas_[i] - 2 * costs_[i] * residual;
      objective += costs_[i] * Square<double>(residual);
    }
    objectives_.push_back(objective);
    return gradient_;
  }

  // Takes the preconditioned gradient d, and K·d. The new path is Polak and Ribière's.
  void Step(std::span<const float> d, std::span<const float> kd) {
    const double length = ExactDot(gradient_, kd);
    const auto keep = static_cast<float>(
        last_length_ > 0 ? std::max((length - ExactDot(last_gradient_, kd)) / last_length_, 0.0)
                         : 0);
    last_length_ = length;
    kernels::Combine(-1, d, keep, path_, path_);
    kernels::Combine(-1, kd, keep, path_scores_, path_scores_);
    const float step = BestStep();
    kernels::AddScaled(step, path_, betas_);
    kernels::AddScaled(step, path_scores_, scores_);
  }

  // Whether the last few steps gained less than this share of the objective.
  bool HasSettled(float tolerance) const {
    constexpr int kSteps = 3;
    return Size(objectives_) > kSteps &&
           !(objectives_.end()[-1 - kSteps] > (1 + tolerance) * objectives_.back());
  }

 private:
  float Residual(int i, float score) const {
    const float target = solver_.labelling_.labels[i] == label_ ? 1 : -1;
    return solver_.loss_ == Loss::kSquaredHinge && target * score > 1 ? 0 : target - score;
  }

  // Newton's method: along the path, the objective is made of parabolas.
  float BestStep() const {
    const double start_slope = ExactDot(betas_, path_scores_);
    const double least_curvature = ExactDot(path_, path_scores_);
    if (!(least_curvature > 0)) return 0;
    float step = 0;
    for (int round = 0; round < 20; ++round) {
      double slope = start_slope + step * least_curvature;
      double curvature = least_curvature;
      for (int i = 0; i < Size(betas_); ++i) {
        const float residual = Residual(i, scores_[i] + step * path_scores_[i]);
        const double pull = residual == 0 ? 0 : 2.0 * costs_[i] * path_scores_[i];
        slope -= pull * residual;
        curvature += pull * path_scores_[i];
      }
      const auto change = static_cast<float>(slope / curvature);
      step -= change;
      if (std::abs(change) <= 1e-4F * std::abs(step)) break;
    }
    return step;
  }

  const StreamedSolver& solver_;
  int label_;
  std::span<const float> costs_;
  std::span<float> betas_;
  std::span<float> scores_;  // K·β.
  std::vector<float> gradient_;
  std::vector<float> last_gradient_;
  std::vector<float> path_;
  std::vector<float> path_scores_;
  std::vector<double> objectives_;
  double last_length_ = 0;
};

StreamedSolver::StreamedSolver(const VectorStore& vectors, kernels::PaddedMatrix gram,
                               Labelling labelling, Loss loss, int classes_at_once,
                               const Context& context)
    : vectors_(vectors),
      inverse_(std::move(gram)),
      labelling_(labelling),
      loss_(loss),
      classes_at_once_(classes_at_once) {
  float length = 0;
  for (int i = 0; i < sample_rows(); ++i)
    length += inverse_(i, i) / static_cast<float>(sample_rows());
  const float mu = std::max(length, 0.01F);  // One row's worth: the sample resolves no less.
  for (int i = 0; i < sample_rows(); ++i) {
    kernels::Affine(1, inverse_[i], 1, inverse_[i]);
    inverse_(i, i) += mu;
  }
  InvertLarge(inverse_, context);
}

Matrix<float> StreamedSolver::KernelTimes(MatrixView<float> coefficients, bool preconditions,
                                          const Context& context) const {
  Matrix<float> w = vectors_.Combine(coefficients, context);
  const auto scores_of = [&](int rows) {
    Matrix<float> scores = vectors_.Scores(w, rows, context);
    for (int c = 0; c < w.rows(); ++c)
      kernels::Affine(1, scores[c], BiasOf(coefficients[c]), scores[c]);
    return scores;
  };
  if (preconditions) {
    kernels::PaddedMatrix taken = Product(scores_of(sample_rows()), inverse_, context);
    kernels::AddScaled(-1, vectors_.Combine(taken, context).values(), w.values());
    for (int c = 0; c < w.rows(); ++c)
      kernels::AddScaled(-1, taken[c], coefficients[c].first(taken.cols()));
  }
  return scores_of(coefficients.cols());
}

Matrix<float> StreamedSolver::Solve(std::span<const float> costs, float tolerance,
                                    Matrix<float>& betas, const Context& outer) const {
  Matrix<float> scores(betas.rows(), betas.cols());
  for (int first = 0; first < betas.rows(); first += classes_at_once_) {
    const MatrixView<float> own = betas.view().Rows(first, classes_at_once_);
    std::list<Descent> descents;
    const auto context = [&] {
      return outer.Within(
          {kTrainingStage, first + own.rows() - std::max(Size(descents), 1), betas.rows()});
    };
    for (int c = first; c < first + own.rows(); ++c)
      descents.emplace_back(*this, c, costs, betas[c], scores[c]);
    if (kernels::AbsSum({own.data(), own.rows() * own[0].size()}) > 0)
      Copy(KernelTimes(own, false, context()), scores.view().Rows(first, own.rows()));

    for (int step = 0; step < kMaxSteps && !descents.empty(); ++step) {
      Matrix<float> d(Size(descents), betas.cols());
      for (int i = 0; Descent & descent : descents)
        std::ranges::copy(descent.Gradient(), d[i++].begin());
      const Matrix<float> kd = KernelTimes(d, true, context());
      for (int i = 0; Descent & descent : descents) {
        descent.Step(d[i], kd[i]);
        ++i;
      }
      descents.remove_if([&](const Descent& descent) { return descent.HasSettled(tolerance); });
    }
  }
  return scores;
}

}  // namespace patchlex
