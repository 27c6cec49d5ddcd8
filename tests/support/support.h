#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <set>

#include "core/random.h"
#include "patchlex/patchlex.h"

namespace patchlex {

inline void PrintTo(const Choice& choice, std::ostream* out) { *out << choice.name; }

}  // namespace patchlex

namespace patchlex::test {

// Asserts that `statement` throws `Kind` with `text` in its message.
#define EXPECT_ERROR(Kind, text, statement) \
  EXPECT_THAT([&] { (void)(statement); },   \
              ::testing::ThrowsMessage<Kind>(::testing::HasSubstr(text)))

inline Random Seeded(int seed) { return {static_cast<std::uint64_t>(seed), Stream::kSampling}; }

// Runs `check` once per instruction set that this CPU has.
void OnEveryTarget(const std::function<void()>& check);

Matrix<float> Uniform(int rows, int cols, int seed, float low = -1, float high = 1);
Matrix<float> MatrixOf(std::initializer_list<std::initializer_list<float>> rows);
double SquaredDistance(std::span<const float> a, std::span<const float> b);
double MaxDifference(std::span<const float> a, std::span<const float> b);

// The rows of `words` by rising distance from x, in double precision.
std::vector<std::pair<double, int>> ByDistance(std::span<const float> x, FloatView words);

Matrix<float> TextureImage(int label, int index, int side);
PixelView ViewOf(const Matrix<float>& image);
Descriptors TextureSift(int index, int side = 64);

// 64 k-means words of texture SIFT.
const Matrix<float>& TextureWords();

// Images in memory, with the data set that points to them.
struct TextureSet {
  TextureSet(int classes, int per_class, int side, int first_index = 0);
  std::vector<Matrix<float>> images;
  Dataset dataset;
};

// Small enough to train in a moment.
Options SmallOptions(const std::string& coder);

Options SmallAuto();

Matrix<float> Densify(const Codes& codes);

// The codes of `descriptors` on the given words, searched exactly.
Matrix<float> CodeOn(FloatView words, const DescriptorView& descriptors, Options options);

inline std::string ChoiceName(const ::testing::TestParamInfo<Choice>& info) {
  std::string name = info.param.name;
  std::ranges::replace(name, '-', '_');
  return name;
}

class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path Write(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

}  // namespace patchlex::test
