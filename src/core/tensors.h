#pragma once

#include <limits>
#include <map>
#include <string>

#include "core/fail.h"
#include "core/numeric.h"

namespace patchlex {

// What a stage has learnt, as the model file holds it.
using Tensors = std::map<std::string, Matrix<float>>;

using TensorViews = std::map<std::string, FloatView>;

inline void AddPrefixed(const std::string& prefix, const Tensors& own, TensorViews& all) {
  for (const auto& [name, tensor] : own) all[prefix + name] = tensor;
}

inline Tensors TakePrefixed(const std::string& prefix, Tensors& all) {
  Tensors own;
  for (auto& [name, tensor] : all) {
    if (name.starts_with(prefix)) own[name.substr(prefix.size())] = std::move(tensor);
  }
  return own;
}

constexpr int kAnySize = -1;

inline void CheckFinite(const Tensors& tensors) {
  for (const auto& [name, tensor] : tensors) {
    CheckFinite(tensor, fmt::format("the tensor '{}'", name), std::numeric_limits<float>::max());
  }
}

// Tensors may come from a file, so every stage reads its own through this check.
inline FloatView GetTensor(const Tensors& tensors, const std::string& name, int rows, int cols) {
  const auto found = tensors.find(name);
  if (found == tensors.end()) Fail<DataError>("the tensor '{}' is missing", name);
  const Matrix<float>& tensor = found->second;
  if (tensor.empty() || (rows != kAnySize && tensor.rows() != rows) ||
      (cols != kAnySize && tensor.cols() != cols)) {
    Fail<DataError>("the tensor '{}' is {}x{}, which does not fit the rest", name, tensor.rows(),
                    tensor.cols());
  }
  return tensor;
}

}  // namespace patchlex
