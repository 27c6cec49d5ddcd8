// Just enough drawing for heat maps, class maps and figures.

#pragma once

#include <array>
#include <string>

#include "image/image.h"
#include "patchlex/drawing.h"
#include "patchlex/model.h"

namespace patchlex {

using Colour = std::array<float, 3>;  // Red, green and blue, from 0 to 1.

constexpr Colour FromHex(int hex) {
  const auto channel = [=](int shift) { return static_cast<float>(hex >> shift & 255) / 255; };
  return {channel(16), channel(8), channel(0)};
}
constexpr Colour Grey(float level) { return {level, level, level}; }

// Okabe and Ito's vermilion and blue, which every common kind of colour vision tells apart.
constexpr Colour kFor = FromHex(0xd55e00);
constexpr Colour kAgainst = FromHex(0x0072b2);
constexpr Colour kInk = FromHex(0x1c2430);
constexpr Colour kFaintInk = FromHex(0x5c6673);

Colour Mix(const Colour& from, const Colour& to, float share);

// Positions run from 0 to 1 across an image, whose pixels are interpolated.
float SampleAt(FloatView image, float x, float y);
Colour ColourAt(const Picture& picture, float x, float y);

// An image in colour, with the model's white, and with `side` pixels along its longer side.
Picture LoadForDisplay(const Model& model, const Input& input, int side);

struct Box {
  int x;
  int y;
  int width;
  int height;
};

struct TextStyle {
  int size = 13;
  Colour colour = kInk;
  bool is_bold = false;
  float anchor = 0;  // Which part of the text is at x: 0 is its start, and 1 its end.
};

// Starts white. What falls outside is dropped.
class Canvas {
 public:
  Canvas(int width, int height) : drawing_{Matrix<std::uint8_t>(height, 3 * width, 255)} {}

  // colour_at(x, y) takes positions from 0 to 1 across the box.
  template <typename ColourFunction>
  void Paint(const Box& box, const ColourFunction& colour_at) {
    const auto centre = [](int i, int count) {
      return (static_cast<float>(i) + 0.5F) / static_cast<float>(count);
    };
    for (int y = 0; y < box.height; ++y) {
      for (int x = 0; x < box.width; ++x)
        Blend(box.x + x, box.y + y, colour_at(centre(x, box.width), centre(y, box.height)), 1);
    }
  }
  void Fill(const Box& box, const Colour& colour, float opacity = 1);

  // `y` is the top of the line.
  void Write(int x, int y, const std::string& text, const TextStyle& style = {});

  const Drawing& drawing() const { return drawing_; }

 private:
  void Blend(int x, int y, const Colour& colour, float opacity);

  Drawing drawing_;
};

}  // namespace patchlex
