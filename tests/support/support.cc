#include "support/support.h"

#include <cmath>
#include <fstream>

#include "kernels/targets.h"
#include "textures.h"

// Fontconfig keeps its configuration behind offsets, which LeakSanitizer cannot follow.
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() {
  return "leak:libfontconfig";
}

namespace patchlex::test {

void OnEveryTarget(const std::function<void()>& check) {
  kernels::ForEachTarget([&](std::string_view name) {
    SCOPED_TRACE(name);
    check();
  });
}

Matrix<float> Uniform(int rows, int cols, int seed, float low, float high) {
  Random random = Seeded(seed);
  Matrix<float> matrix(rows, cols);
  for (float& value : matrix.values())
    value = std::lerp(low, high, static_cast<float>(random.Uniform()));
  return matrix;
}

Matrix<float> MatrixOf(std::initializer_list<std::initializer_list<float>> rows) {
  Matrix<float> matrix(Size(rows), Size(*rows.begin()));
  for (int i = 0; const auto& row : rows) std::ranges::copy(row, matrix[i++].begin());
  return matrix;
}

double SquaredDistance(std::span<const float> a, std::span<const float> b) {
  double sum = 0;
  for (int i = 0; i < Size(a); ++i) sum += Square(double{a[i]} - b[i]);
  return sum;
}

double MaxDifference(std::span<const float> a, std::span<const float> b) {
  double largest = a.size() == b.size() ? 0 : INFINITY;
  for (int i = 0; i < Size(a) && std::isfinite(largest); ++i) {
    const double difference = std::abs(double{a[i]} - b[i]);
    largest = std::isnan(difference) ? INFINITY : std::max(largest, difference);
  }
  return largest;
}

std::vector<std::pair<double, int>> ByDistance(std::span<const float> x, FloatView words) {
  std::vector<std::pair<double, int>> order(words.rows());
  for (int j = 0; j < words.rows(); ++j) order[j] = {std::sqrt(SquaredDistance(x, words[j])), j};
  std::ranges::sort(order);
  return order;
}

Matrix<float> TextureImage(int label, int index, int side) {
  Matrix<float> image(side, side);
  std::ranges::transform(demo::MakeTexture(label, index, side).values(), image.data(),
                         [](float value) { return value / 255; });
  return image;
}

PixelView ViewOf(const Matrix<float>& image) {
  return {image.data(), SampleType::kFloat32, image.rows(), image.cols()};
}

Descriptors TextureSift(int index, int side) {
  return ComputeDenseSift(ViewOf(TextureImage(index % 6, index, side)));
}

const Matrix<float>& TextureWords() {
  static const Matrix<float> words =
      Vocabulary::Learn(TextureSift(100, 160).values, SmallOptions("hard").Set("codebook.words=64"))
          .tensors()
          .at("words");
  return words;
}

TextureSet::TextureSet(int classes, int per_class, int side, int first_index) {
  dataset.classes = demo::TextureClasses();
  dataset.classes.resize(classes);
  for (int i = 0; i < classes * per_class; ++i) {
    images.push_back(TextureImage(i % classes, first_index + i, side));
    dataset.inputs.emplace_back(ViewOf(images.back()));
    dataset.labels.push_back(i % classes);
  }
}

Options SmallOptions(const std::string& coder) {
  return PlainOptions()
      .Set("coder.name", coder)
      .Set("codebook.words=24")
      .Set("codebook.iterations=5")
      .Set("sample.descriptors=600");
}

Options SmallAuto() { return SmallOptions("auto").Set("codebook.words=6").Set("image.min_side=0"); }

Matrix<float> Densify(const Codes& codes) {
  Matrix<float> dense(Size(codes.row_starts) - 1, codes.words);
  for (int i = 0; i < dense.rows(); ++i) {
    for (auto at = codes.row_starts[i]; at < codes.row_starts[i + 1]; ++at)
      dense(i, codes.indices[at]) += codes.weights[at];
  }
  return dense;
}

Matrix<float> CodeOn(FloatView words, const DescriptorView& descriptors, Options options) {
  options.Set("codebook.search=exact");
  return Densify(
      Vocabulary::Learn(descriptors.values, options, Context(), words).Encode(descriptors));
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "patchlex-XXXXXX";
  path_ = mkdtemp(pattern.data());
}

std::filesystem::path TemporaryFolder::Write(const std::filesystem::path& name,
                                             std::string_view bytes) const {
  std::filesystem::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

}  // namespace patchlex::test
