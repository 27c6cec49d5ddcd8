#include "classifier/svm.h"
#include "core/fail.h"
#include "kernels/vector_ops.h"
#include "linalg/box_qp.h"
#include "linalg/gram.h"

namespace patchlex {
namespace {

constexpr int kMaxItems = 40000;  // Their kernel matrix takes 6 GiB.

class IntersectionSolver final : public SvmSolver {
 public:
  IntersectionSolver(FloatView vectors, const Context& context)
      : gram_(IntersectionGram(vectors, context)) {}

  void Solve(const SvmTask& task, Random /*random*/, SvmSolution& solution) const override {
    BoxQp problem{.kernel = gram_, .linear = task.signs, .lower = {}, .upper = {}};
    for (int i = 0; i < gram_.rows(); ++i) {
      problem.lower.push_back(std::min(task.signs[i] * task.costs[i], 0.0F));
      problem.upper.push_back(std::max(task.signs[i] * task.costs[i], 0.0F));
    }
    solution.betas.resize(gram_.rows());
    BoxQpSummary summary = SolveBoxQp(problem, task.tolerance, solution.betas);
    solution.bias = -summary.level;
    solution.margins = std::move(summary.gradient);
    kernels::AddScaled(1, task.signs, solution.margins);
    kernels::Affine(1, solution.margins, solution.bias, solution.margins);
  }

  float MeanSquaredLength() const override {
    float sum = 0;
    for (int i = 0; i < gram_.rows(); ++i) sum += gram_(i, i);
    return sum / static_cast<float>(gram_.rows());
  }

 private:
  kernels::PaddedMatrix gram_;
};

}  // namespace

std::unique_ptr<SvmSolver> MakeIntersectionSolver(FloatView vectors, const Context& context) {
  if (vectors.rows() > kMaxItems) {
    Fail<DataError>("svm.kernel=intersection takes at most {} images, got {}", kMaxItems,
                    vectors.rows());
  }
  for (int i = 0; i < vectors.rows(); ++i) {
    if (kernels::Min(vectors[i]) < 0) {
      Fail<OptionError>(
          "svm.kernel=intersection needs vectors without negative values, which this "
          "coder and pooling do not give: use svm.kernel=linear");
    }
  }
  return std::make_unique<IntersectionSolver>(vectors, context);
}

}  // namespace patchlex
