#include "kernels/mixture.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/mixture.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchlex::kernels::HWY_NAMESPACE {

void CentredPowers(FloatView descriptors, In centre, MatrixView<float> powers) {
  for (int row = 0; row < descriptors.rows(); ++row) {
    const float* x = descriptors[row].data();
    float* out = powers[row].data();
    ForLanes(Size(centre), [=](auto d, int i) HWY_ATTR {
      const auto centred = hn::LoadU(d, x + i) - hn::LoadU(d, &centre[i]);
      hn::StoreU(centred, d, out + i);
      hn::StoreU(centred * centred, d, out + centre.size() + i);
    });
  }
}

void AddMoments(const Gaussians& gaussians, In x, std::span<const int> listed, const float* weights,
                float* sums) {
  const FloatView means = gaussians.means;
  const FloatView inverse_deviations = gaussians.inverse_deviations;
  const FloatView scales = gaussians.scales;
  for (const int j : listed) {
    const float a = *weights * scales(j, 0);
    const float b = *weights++ * scales(j, 1);
    const float* mean = means[j].data();
    const float* inverse = inverse_deviations[j].data();
    float* first = sums + 2 * x.size() * j;
    float* second = first + x.size();
    ForLanes(Size(x), [=](auto d, int i) HWY_ATTR {
      const auto u = (hn::LoadU(d, &x[i]) - hn::LoadU(d, mean + i)) * hn::LoadU(d, inverse + i);
      const auto excess = hn::MulSub(u, u, hn::Set(d, 1));
      hn::StoreU(hn::MulAdd(hn::Set(d, a), u, hn::LoadU(d, first + i)), d, first + i);
      hn::StoreU(hn::MulAdd(hn::Set(d, b), excess, hn::LoadU(d, second + i)), d, second + i);
    });
  }
}

}  // namespace patchlex::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchlex::kernels {

void CentredPowers(FloatView descriptors, std::span<const float> centre, MatrixView<float> powers) {
  PATCHLEX_DISPATCH(CentredPowers, descriptors, centre, powers);
}

void AddMoments(const Gaussians& gaussians, std::span<const float> x, std::span<const int> listed,
                const float* weights, float* sums) {
  PATCHLEX_DISPATCH(AddMoments, gaussians, x, listed, weights, sums);
}

}  // namespace patchlex::kernels
#endif
