// Writes the demo's data set: make_textures FOLDER

#include <fmt/core.h>

#include "image/image.h"
#include "textures.h"

int main(int argc, char** argv) try {
  constexpr int kPerClass = 50;
  constexpr int kSide = 128;
  constexpr double kDecoys = 0.35;
  if (argc != 2) throw std::invalid_argument("usage: make_textures FOLDER");
  for (int label = 0; const std::string& name : patchlex::demo::TextureClasses()) {
    const auto folder = std::filesystem::path(argv[1]) / name;
    std::filesystem::create_directories(folder);
    for (int i = 0; i < kPerClass; ++i) {
      const auto texture = patchlex::demo::MakeTexture(label, i, kSide, kDecoys);
      patchlex::WriteImage({texture.data(), patchlex::SampleType::kUint8, kSide, kSide},
                           folder / fmt::format("{:02}.png", i));
    }
    ++label;
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
