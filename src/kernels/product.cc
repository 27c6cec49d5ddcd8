#include "kernels/product.h"

#include <cmath>
#include <cstring>

#include "kernels/vector_ops.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/product.cc"
#include <hwy/foreach_target.h>
// After foreach_target.h.
#include "kernels/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace patchlex::kernels::HWY_NAMESPACE {
namespace {

// A tile's sums, one row of the right factor and a broadcast value fill the register file.
constexpr bool kHas32Registers = HWY_ARCH_ARM_A64 || (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3);
constexpr int kTileRows = 6;
constexpr int kTileVectors = kHas32Registers ? 4 : 2;

// Covers the columns from `col` with tiles of kVectors vectors, and what is left with narrower
// ones. A column of tiles is finished first, so that its part of the right factor stays in cache.
template <int kVectors, typename Tile>
HWY_INLINE void ForEachTile(int rows, int cols, const Tile& tile, int col = 0) {
  for (; col + (kVectors - 1) * kLanes < cols; col += kVectors * kLanes) {
    int row = 0;
    for (; row + kTileRows <= rows; row += kTileRows)
      tile.template Run<kTileRows, kVectors>(row, col);
    if (row + 4 <= rows) tile.template Run<4, kVectors>(std::exchange(row, row + 4), col);
    if (row + 2 <= rows) tile.template Run<2, kVectors>(std::exchange(row, row + 2), col);
    if (row < rows) tile.template Run<1, kVectors>(row, col);
  }
  if constexpr (kVectors > 1) ForEachTile<kVectors - 1>(rows, cols, tile, col);
}

#define UNROLLED _Pragma("GCC unroll 8") for

struct FloatTile {
  LeftFactor a;
  RightFactor b;
  MatrixView<float> c;
  FloatView addend;

  template <int kRows, int kVectors>
  HWY_NOINLINE void Run(int row, int col) const {
    FloatVector sums[kRows][kVectors];
    const float* columns[kVectors];
    UNROLLED(int v = 0; v < kVectors; ++v) {
      const int j = col + v * kLanes;
      columns[v] = b.data + j / kPanel * b.panel_step + j % kPanel;
      UNROLLED(int r = 0; r < kRows; ++r) {
        sums[r][v] = addend.data() ? hn::LoadU(kFloats, &addend(row + r, j)) : hn::Zero(kFloats);
      }
    }
    const float* left = a.data + row * a.row_step;
    for (std::ptrdiff_t at = 0; at < b.rows * b.row_step; at += b.row_step, left += a.col_step) {
      FloatVector right[kVectors];
      UNROLLED(int v = 0; v < kVectors; ++v) right[v] = hn::LoadU(kFloats, columns[v] + at);
      UNROLLED(int r = 0; r < kRows; ++r) {
        const auto value = hn::Set(kFloats, left[r * a.row_step]);
        UNROLLED(int v = 0; v < kVectors; ++v) sums[r][v] = hn::MulAdd(value, right[v], sums[r][v]);
      }
    }
    const MatrixView<float> out = c;  // A local copy, which the stores cannot alias.
    UNROLLED(int r = 0; r < kRows; ++r) {
      UNROLLED(int v = 0; v < kVectors; ++v) {
        hn::StoreU(sums[r][v], kFloats, &out(row + r, col + v * kLanes));
      }
    }
  }
};

// Each lane's sum plus the dot product of two 16-bit values: `pair`, and the lane's in `pairs`.
HWY_INLINE IntVector AddPairProducts(IntVector pair, IntVector pairs, IntVector sum) {
#if HWY_TARGET == HWY_SCALAR
  const auto low = [](IntVector v) { return hn::ShiftRight<16>(hn::ShiftLeft<16>(v)); };
  return sum + low(pair) * low(pairs) + hn::ShiftRight<16>(pair) * hn::ShiftRight<16>(pairs);
#else
  const hn::Repartition<std::int16_t, Ints> shorts;
  auto spill = hn::Zero(kInts);
  const auto products = hn::ReorderWidenMulAccumulate(
      kInts, hn::BitCast(shorts, pair), hn::BitCast(shorts, pairs), hn::Zero(kInts), spill);
  sum += hn::RearrangeToOddPlusEven(products, spill);
#if HWY_ARCH_X86 && HWY_TARGET != HWY_EMU128
  asm("" : "+v"(sum.raw));  // Otherwise GCC does all the products first, and spills the sums.
#endif
  return sum;
#endif
}

struct ShortTile {
  MatrixView<const std::int32_t> a;  // Pairs of 16-bit values.
  const float* units;
  const std::int32_t* b;
  const float* bias;
  MatrixView<float> c;

  template <int kRows, int kVectors>
  HWY_NOINLINE void Run(int row, int col) const {
    IntVector sums[kRows][kVectors];
    const std::int32_t* columns[kVectors];
    UNROLLED(int v = 0; v < kVectors; ++v) {
      const std::ptrdiff_t j = col + v * kLanes;
      columns[v] = b + j / kPanel * a.cols() * kPanel + j % kPanel;
      UNROLLED(int r = 0; r < kRows; ++r) sums[r][v] = hn::Zero(kInts);
    }
    for (int k = 0; k < a.cols(); ++k) {
      IntVector right[kVectors];
      UNROLLED(int v = 0; v < kVectors; ++v) right[v] = hn::LoadU(kInts, columns[v] + k * kPanel);
      UNROLLED(int r = 0; r < kRows; ++r) {
        const auto pair = hn::Set(kInts, a(row + r, k));
        UNROLLED(int v = 0; v < kVectors; ++v) {
          sums[r][v] = AddPairProducts(pair, right[v], sums[r][v]);
        }
      }
    }
    const MatrixView<float> out = c;
    const float* offsets = bias + col;
    UNROLLED(int r = 0; r < kRows; ++r) {
      const auto unit = hn::Set(kFloats, units[row + r]);
      UNROLLED(int v = 0; v < kVectors; ++v) {
        const auto offset = hn::LoadU(kFloats, offsets + v * kLanes);
        hn::StoreU(hn::MulAdd(hn::ConvertTo(kFloats, sums[r][v]), unit, offset), kFloats,
                   &out(row + r, col + v * kLanes));
      }
    }
  }
};

// Rounds `row`, scaled to the standard length, into `out`. Returns the size of one step.
float RoundRow(In row, std::int32_t* out) {
  const float length = std::sqrt(InlineDot(row, row));
  const float unit = std::max(length, 1e-18F) * 2 * ShortVectors::kRoundingError;
  const hn::Rebind<std::int16_t, Ints> shorts;
  for (int i = 0; i < Size(row); i += kLanes) {
    const auto scaled = hn::LoadU(kFloats, row.data() + i) * hn::Set(kFloats, 1 / unit);
    hn::StoreU(hn::DemoteTo(shorts, hn::NearestInt(scaled)), shorts,
               reinterpret_cast<std::int16_t*>(out) + i);
  }
  return unit;
}

// Gauss-Jordan elimination among the rows of one block of pivots.
void EliminateWithinBlock(MatrixView<float> block, int first) {
  for (int p = 0; p < block.rows(); ++p) {
    float* pivot_row = block[p].data();
    // The pivot's column becomes the identity's, by blends: a scalar store would stall the loads.
    const auto is_pivot = [=](int j) HWY_ATTR {
      return hn::RebindMask(kFloats, hn::Iota(kInts, 0) == hn::Set(kInts, first + p - j));
    };
    const auto inverse = hn::Set(kFloats, 1 / pivot_row[first + p]);
    for (int j = 0; j < block.cols(); j += kLanes) {
      const auto scaled = hn::LoadU(kFloats, pivot_row + j) * inverse;
      hn::StoreU(hn::IfThenElse(is_pivot(j), inverse, scaled), kFloats, pivot_row + j);
    }
    for (int i = 0; i < block.rows(); ++i) {
      if (i == p) continue;
      float* row = block[i].data();
      const auto factor = hn::Set(kFloats, row[first + p]);
      for (int j = 0; j < block.cols(); j += kLanes) {
        const auto value = hn::IfThenZeroElse(is_pivot(j), hn::LoadU(kFloats, row + j));
        hn::StoreU(hn::NegMulAdd(factor, hn::LoadU(kFloats, pivot_row + j), value), kFloats,
                   row + j);
      }
    }
  }
}

}  // namespace

void Multiply(const LeftFactor& a, const RightFactor& b, MatrixView<float> c, FloatView addend) {
  ForEachTile<kTileVectors>(a.rows, Padded(b.cols), FloatTile{a, b, c, addend});
}

void MultiplyShort(FloatView a, const ShortVectors& b, const PaddedMatrix& bias,
                   MatrixView<float> c) {
  thread_local Matrix<std::int32_t> rounded;
  thread_local std::vector<float> units;
  rounded.Resize(a.rows(), Padded(a.cols()) / 2);
  units.resize(a.rows());
  for (int i = 0; i < a.rows(); ++i) units[i] = b.unit() * RoundRow(a[i], rounded[i].data());
  const ShortTile tile{rounded.view().Cols(0, a.cols() / 2), units.data(),
                       reinterpret_cast<const std::int32_t*>(b.data()), bias.values().data(), c};
  ForEachTile<kTileVectors>(a.rows(), Padded(b.size()), tile);
}

// Blocked Gauss-Jordan, so that most of the work is products. No pivoting is needed.
void InvertPositiveDefinite(PaddedMatrix& matrix) {
  constexpr int kBlock = 8;
  const int n = matrix.rows();
  const MatrixView<float> all = matrix;
  thread_local Matrix<float> factors;
  factors.Resize(n, kBlock);
  for (int first = 0; first < n; first += kBlock) {
    const MatrixView<float> block = all.Rows(first, kBlock);
    EliminateWithinBlock(block, first);
    const RightFactor pivots{block.data(), block.rows(), n, all.stride(), kPanel};
    for (const auto rest : {all.Rows(0, first), all.Rows(first + block.rows(), n)}) {
      for (int i = 0; i < rest.rows(); ++i) {
        float* HWY_RESTRICT from = &rest(i, first);
        float* HWY_RESTRICT to = factors[i].data();
        for (int j = 0; j < kBlock; ++j) to[j] = -std::exchange(from[j], 0.0F);
      }
      HWY_NAMESPACE::Multiply(factors.view().Rows(0, rest.rows()), pivots, rest, rest);
    }
  }
}

#undef UNROLLED

}  // namespace patchlex::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace patchlex::kernels {

void Multiply(const LeftFactor& a, const RightFactor& b, MatrixView<float> c, FloatView addend) {
  PATCHLEX_DISPATCH(Multiply, a, b, c, addend);
}

void MultiplyShort(FloatView a, const ShortVectors& b, const PaddedMatrix& bias,
                   MatrixView<float> c) {
  PATCHLEX_DISPATCH(MultiplyShort, a, b, bias, c);
}

void InvertPositiveDefinite(PaddedMatrix& matrix) {
  PATCHLEX_DISPATCH(InvertPositiveDefinite, matrix);
}

void PackedVectors::Pack(FloatView vectors) {
  size_ = vectors.rows();
  panels_.Resize(DivideUp(size_, kPanel), vectors.cols() * kPanel);
  for (int p = 0; p < panels_.rows(); ++p) {
    const FloatView members = vectors.Rows(p * kPanel, kPanel);
    if (members.rows() < kPanel) std::ranges::fill(panels_[p], 0);
    Transpose(members, {panels_[p].data(), vectors.cols(), kPanel});
  }
}

ShortVectors::ShortVectors(FloatView vectors)
    : panels_(DivideUp(vectors.rows(), kPanel), vectors.cols() * kPanel), size_(vectors.rows()) {
  float longest = 1e-18F;
  for (int j = 0; j < size_; ++j) {
    longest = std::max(longest, std::sqrt(Dot(vectors[j], vectors[j])));
  }
  unit_ = longest * 2 * kRoundingError;
  for (int j = 0; j < size_; ++j) {
    for (int k = 0; k < vectors.cols(); ++k) {
      panels_(j / kPanel, (k / 2 * kPanel + j % kPanel) * 2 + k % 2) =
          static_cast<std::int16_t>(std::lrint(vectors(j, k) / unit_));
    }
  }
}

}  // namespace patchlex::kernels
#endif
