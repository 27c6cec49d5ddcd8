#include "image/lettering.h"

#include <fmt/core.h>

#include "image/vips_image.h"

namespace patchlex {

Lettering RenderText(const std::string& text, int size, bool is_bold) {
  constexpr std::size_t kMaxBytes = 400;  // More than any picture has room for.
  using Text = std::unique_ptr<char, decltype(&g_free)>;
  std::string line = text.substr(0, kMaxBytes);
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' '; }, ' ');
  const Text valid(g_utf8_make_valid(line.c_str(), -1), g_free);
  const Text escaped(g_markup_escape_text(valid.get(), -1), g_free);  // libvips reads markup.
  const std::string font = fmt::format("sans {}{}", is_bold ? "bold " : "", size);

  Lettering lettering;
  RunVips([&] {
    VipsImage* rendered = nullptr;
    if (vips_text(&rendered, escaped.get(), "font", font.c_str(), "dpi", 72, nullptr) != 0)
      FailWithVipsError();
    const Owned<VipsImage> image(rendered);
    const Owned<VipsRegion> region(vips_region_new(rendered));
    const VipsRect all{0, 0, image->Xsize, image->Ysize};
    if (vips_region_prepare(region.get(), &all) != 0) FailWithVipsError();
    const MatrixView<const std::uint8_t> pixels(VIPS_REGION_ADDR(region.get(), 0, 0), all.height,
                                                all.width, VIPS_REGION_LSKIP(region.get()));
    lettering = {Matrix<std::uint8_t>(pixels), image->Yoffset};
  });
  return lettering;
}

}  // namespace patchlex
