#include "linalg/box_qp.h"

#include <limits>

#include "core/numeric.h"
#include "kernels/solver_steps.h"

namespace patchlex {

BoxQpSummary SolveBoxQp(const BoxQp& problem, float tolerance, std::span<float> beta) {
  constexpr float kBarred = std::numeric_limits<float>::infinity();
  const auto& kernel = problem.kernel;
  const int n = Size(beta);

  std::vector<float> gradient(n);
  std::vector<float> bar_rising(n);
  std::vector<float> bar_falling(n);
  const auto update_bars = [&](int i) {
    bar_rising[i] = beta[i] < problem.upper[i] ? 0 : kBarred;
    bar_falling[i] = beta[i] > problem.lower[i] ? 0 : kBarred;
  };
  kernels::Scale(-1, problem.linear, gradient);
  for (int i = 0; i < n; ++i) {
    if (beta[i] != 0) kernels::AddScaled(beta[i], kernel[i], gradient);
    update_bars(i);
  }

  for (std::int64_t steps_left = std::int64_t{1000} * n;; --steps_left) {
    const int up = kernels::ArgMin(1, gradient, bar_rising);
    const int down = kernels::ArgMin(-1, gradient, bar_falling);
    const float gap = (gradient[down] - bar_falling[down]) - (gradient[up] + bar_rising[up]);
    if (!(gap > tolerance) || steps_left == 0) {
      const float level = (gradient[up] + gradient[down]) / 2;
      return {std::move(gradient), level};
    }
    const float curvature = kernel(up, up) + kernel(down, down) - 2 * kernel(up, down);
    const float room_up = problem.upper[up] - beta[up];
    const float room_down = beta[down] - problem.lower[down];
    const float step = std::min({gap / std::max(curvature, 1e-12F), room_up, room_down});
    beta[up] = step == room_up ? problem.upper[up] : beta[up] + step;
    beta[down] = step == room_down ? problem.lower[down] : beta[down] - step;
    kernels::AddScaled(step, kernel[up], gradient);
    kernels::AddScaled(-step, kernel[down], gradient);
    update_bars(up);
    update_bars(down);
  }
}

}  // namespace patchlex
