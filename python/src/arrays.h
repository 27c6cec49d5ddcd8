// NumPy arrays to views and back, without copies.

#pragma once

#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>

#include <climits>

#include "patchlex/error.h"
#include "patchlex/input.h"

namespace patchlex::python {

namespace nb = nanobind;

template <typename T, int kAxes>
using InArray = nb::ndarray<const T, nb::ndim<kAxes>, nb::c_contig, nb::device::cpu>;
template <typename T>
using OutArray = nb::ndarray<nb::numpy, T>;

using PixelArray = nb::ndarray<nb::ro, nb::ndim<3>, nb::c_contig, nb::device::cpu>;
using OptionalMatrix = std::optional<InArray<float, 2>>;
using DescriptorArrays =
    std::tuple<InArray<float, 2>, OptionalMatrix, std::optional<InArray<int, 1>>>;

// Holds references to its arrays, so that views of them stay valid without the GIL.
using InputArrays = std::variant<std::filesystem::path, DescriptorArrays, PixelArray>;

inline int Side(std::size_t length) {
  if (length > INT_MAX) throw DataError("an array has over 2^31 entries along one axis");
  return static_cast<int>(length);
}

template <typename T>
MatrixView<const T> ViewOf(const InArray<T, 2>& array) {
  return {array.data(), Side(array.shape(0)), Side(array.shape(1))};
}

inline FloatView ViewOf(const OptionalMatrix& array) {
  return array ? ViewOf(*array) : FloatView();
}

inline std::filesystem::path ViewOf(const std::filesystem::path& path) { return path; }

inline DescriptorView ViewOf(const DescriptorArrays& arrays) {
  const auto& [values, positions, regions] = arrays;
  return {ViewOf(values), ViewOf(positions),
          regions ? std::span(regions->data(), regions->size()) : std::span<const int>()};
}

inline PixelView ViewOf(const PixelArray& array) {
  for (const auto& [dtype, type] : {std::pair(nb::dtype<std::uint8_t>(), SampleType::kUint8),
                                    {nb::dtype<std::uint16_t>(), SampleType::kUint16},
                                    {nb::dtype<float>(), SampleType::kFloat32},
                                    {nb::dtype<double>(), SampleType::kFloat64}}) {
    if (array.dtype() == dtype)
      return {array.data(), type, Side(array.shape(0)), Side(array.shape(1)), Side(array.shape(2))};
  }
  throw DataError("pixels must be uint8, uint16, float32 or float64");
}

inline Input ViewOf(const InputArrays& input) {
  return std::visit([](const auto& held) { return Input(ViewOf(held)); }, input);
}

inline std::vector<Input> ViewsOf(const std::vector<InputArrays>& inputs) {
  std::vector<Input> views(inputs.size());
  std::ranges::transform(inputs, views.begin(),
                         [](const InputArrays& input) { return ViewOf(input); });
  return views;
}

// Hands `owner`'s memory to a new array.
template <typename Owner>
auto Adopt(Owner owner, std::initializer_list<std::size_t> shape) {
  auto* held = new Owner(std::move(owner));
  const nb::capsule capsule(held,
                            [](void* pointer) noexcept { delete static_cast<Owner*>(pointer); });
  return OutArray<std::remove_pointer_t<decltype(held->data())>>(held->data(), shape, capsule);
}

template <typename T>
OutArray<T> ToArray(Matrix<T> matrix) {
  const std::size_t rows = matrix.rows();
  const std::size_t cols = matrix.cols();
  return Adopt(std::move(matrix), {rows, cols});
}

template <typename T>
OutArray<T> ToArray(std::vector<T> values) {
  const std::size_t size = values.size();
  return Adopt(std::move(values), {size});
}

}  // namespace patchlex::python
