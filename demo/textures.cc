#include "textures.h"

#include <cmath>
#include <complex>
#include <numbers>

#include "core/random.h"

namespace patchlex::demo {
namespace {

using Point = std::complex<double>;
using Stroke = std::pair<Point, Point>;

struct Figure {
  const char* name;
  std::vector<Stroke> strokes;  // With a total length of about 2.
};

const std::vector<Figure>& Figures() {
  static const std::vector<Figure> figures = {
      {"corner", {{{-0.5, 0.5}, {-0.5, -0.5}}, {{-0.5, -0.5}, {0.5, -0.5}}}},
      {"cross", {{{-0.5, 0}, {0.5, 0}}, {{0, -0.5}, {0, 0.5}}}},
      {"rails", {{{-0.5, -0.15}, {0.5, -0.15}}, {{-0.5, 0.15}, {0.5, 0.15}}}},
      {"square",
       {{{0, 0}, {0.5, 0}}, {{0.5, 0}, {0.5, 0.5}}, {{0.5, 0.5}, {0, 0.5}}, {{0, 0.5}, {0, 0}}}},
      {"tee", {{{-0.5, -0.5}, {0.5, -0.5}}, {{0, -0.5}, {0, 0.5}}}},
      {"wedge", {{{-0.35, 0.45}, {0, -0.5}}, {{0, -0.5}, {0.35, 0.45}}}},
  };
  return figures;
}

// Keeps the larger of the canvas and a soft line.
void Draw(Point from, Point to, Matrix<double>& canvas) {
  const auto first = [](double a, double b) {
    return std::max(0, static_cast<int>(std::min(a, b)) - 3);
  };
  const auto last = [&](double a, double b) {
    return std::min(canvas.rows(), static_cast<int>(std::max(a, b)) + 4);
  };
  for (int y = first(from.imag(), to.imag()); y < last(from.imag(), to.imag()); ++y) {
    for (int x = first(from.real(), to.real()); x < last(from.real(), to.real()); ++x) {
      const Point offset = Point(x, y) - from;
      const double along = std::clamp((offset / (to - from)).real(), 0.0, 1.0);
      canvas(y, x) = std::max(canvas(y, x), std::exp(-std::norm(offset - along * (to - from))));
    }
  }
}

}  // namespace

std::vector<std::string> TextureClasses() {
  std::vector<std::string> names;
  for (const Figure& figure : Figures()) names.emplace_back(figure.name);
  return names;
}

Matrix<std::uint8_t> MakeTexture(int label, int index, int side, double decoys) {
  Random random(label, Stream::kSampling, index);
  const auto between = [&](double low, double high) {
    return std::lerp(low, high, random.Uniform());
  };
  const std::vector<Stroke> stray = {{{-0.5, 0}, {0.5, 0}}};
  Matrix<double> canvas(side, side);
  for (int i = 0; i < side * side / 450; ++i) {
    const Point centre{between(0, side), between(0, side)};
    const double size = between(10, 13);
    const Point pose = std::polar(size, between(0, 2 * std::numbers::pi));
    const int figure =
        decoys > 0 && random.Uniform() < decoys ? random.Below(Size(Figures())) : label;
    for (const auto& [from, to] : i % 4 == 0 ? stray : Figures()[figure].strokes) {
      Draw(centre + pose * from, centre + pose * to, canvas);
    }
  }

  const double ground = between(50, 110);
  const double contrast = between(60, 120);
  Matrix<std::uint8_t> image(side, side);
  std::ranges::transform(canvas.values(), image.data(), [&](double ink) {
    return static_cast<std::uint8_t>(ground + contrast * ink + between(-12, 12));
  });
  return image;
}

}  // namespace patchlex::demo
