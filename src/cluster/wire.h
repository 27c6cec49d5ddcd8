// Values as bytes, between machines that run the same version of patchlex.

#pragma once

#include <cereal/archives/binary.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "linalg/vector_store.h"
#include "pipeline/sampling.h"
#include "pipeline/survey.h"

namespace patchlex {

// cereal looks for functions of this name.

template <typename T>
void serialize(auto& archive, Matrix<T>& matrix) {
  int rows = matrix.rows();
  int cols = matrix.cols();
  archive(rows, cols);
  matrix.Resize(rows, cols);
  archive(cereal::binary_data(matrix.data(), matrix.values().size_bytes()));
}
void serialize(auto& archive, Descriptors& own) { archive(own.values, own.positions); }
void serialize(auto& archive, StoreShape& own) { archive(own.rows, own.blocks, own.precision); }
void serialize(auto& archive, DrawPlan& own) { archive(own.share, own.dimension, own.first); }

std::string Serialized(const auto&... values) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(values...);
  return std::move(stream).str();
}

template <typename T>
T Deserialized(std::string bytes) {
  std::istringstream stream(std::move(bytes));
  T value;
  cereal::BinaryInputArchive{stream}(value);
  return value;
}

// Copies of some items, with absolute paths.
class Batch {
 public:
  Batch() = default;
  explicit Batch(Items items);

  // They point into this.
  std::vector<Item> Open();

  void serialize(auto& archive) { archive(copies_, numbers_); }

 private:
  struct Pixels {
    void serialize(auto& archive) {
      archive(bytes, view.type, view.height, view.width, view.channels);
    }
    std::vector<char> bytes;
    PixelView view;
  };
  struct Given {
    void serialize(auto& archive) { archive(descriptors, regions); }
    Descriptors descriptors;
    std::vector<int> regions;
  };

  std::vector<std::variant<std::string, Pixels, Given>> copies_;
  std::vector<int> numbers_;
  std::vector<Input> inputs_;
};

// An input's error, or none.
struct Fault {
  Fault() = default;
  explicit Fault(const std::exception_ptr& error);

  std::exception_ptr ToError() const;

  void serialize(auto& archive) { archive(message, is_about_file); }

  std::string message;
  bool is_about_file = false;
};

}  // namespace patchlex
