#include "image/image.h"

#include "core/files.h"
#include "support/support.h"
#include "textures.h"

namespace patchlex::test {
namespace {

TEST(Image, EverySampleTypeGivesTheSamePixels) {
  for (const int side : {40, 400}) {
    const Matrix<std::uint8_t> bytes = demo::MakeTexture(0, 0, side);
    std::vector<std::uint16_t> shorts;
    std::vector<double> doubles;
    for (const std::uint8_t value : bytes.values()) {
      shorts.insert(shorts.end(), 3, value * 257);
      doubles.push_back(value / 255.0);
    }
    const Matrix<float> expected =
        LoadImage(PixelView{bytes.data(), SampleType::kUint8, side, side});
    EXPECT_EQ(expected.rows(), std::min(side, 300));
    EXPECT_EQ(LoadImage(PixelView{shorts.data(), SampleType::kUint16, side, side, 3}), expected);
    EXPECT_EQ(LoadImage(PixelView{doubles.data(), SampleType::kFloat64, side, side}), expected);

    const TemporaryFolder folder;
    WriteImage({bytes.data(), SampleType::kUint8, side, side}, folder.path() / "a.png");
    std::filesystem::rename(folder.path() / "a.png", folder.path() / "a.png[1]");
    EXPECT_EQ(LoadImage(folder.path() / "a.png[1]"), expected);
  }
}

TEST(Image, ColourBecomesLumaAndTransparencyWhite) {
  const std::array<std::uint8_t, 16> pixels = {255, 0, 0,   255, 0, 255, 0, 255,
                                               0,   0, 255, 255, 0, 0,   0, 0};
  const Matrix<float> grey = LoadImage(PixelView{pixels.data(), SampleType::kUint8, 1, 4, 4});
  EXPECT_LT(MaxDifference(grey.values(), {{0.299F, 0.587F, 0.114F, 1}}), 1e-6);
}

TEST(Image, AFloatRangeIsNeverGuessed) {
  Matrix<float> image(20, 20, 100);
  EXPECT_ERROR(DataError, "image.white_level", LoadImage(ViewOf(image)));
  EXPECT_EQ(LoadImage(ViewOf(image), PlainOptions().Set("image.white_level=200"))(3, 3), 0.5F);
  image.Fill(NAN);
  EXPECT_ERROR(DataError, "NaN", LoadImage(ViewOf(image)));
}

TEST(Image, WhiteFollowsTheFileAndTheSampleType) {
  const TemporaryFolder folder;
  const Options deep = PlainOptions().Set("image.white_level=4000");
  EXPECT_EQ(LoadImage(folder.Write("a.pgm", "P5 1 1 4000\n\x03\xe8"))(0, 0), 0.25F);
  EXPECT_EQ(LoadImage(folder.Write("a.pgm", "P2 1 1 16\n4\n"))(0, 0), 0.25F);
  EXPECT_EQ(LoadImage(folder.Write("a.pgm", "P5 1 1 65535\n\x03\xe8"), deep)(0, 0), 0.25F);
  EXPECT_EQ(LoadImage(folder.Write("a.pgm", "P5 1 1 255\n\xff"), deep)(0, 0), 1);
  const std::array<float, 2> half_clear_black = {0, 2000};
  EXPECT_EQ(
      LoadImage(PixelView{half_clear_black.data(), SampleType::kFloat32, 1, 1, 2}, deep)(0, 0),
      0.5F);
}

TEST(Image, ShortTextAndBitFilesAreRefused) {
  const TemporaryFolder folder;
  for (const std::string whole :
       {"P1 2 2\n0 1 0 1", "P2\n# 1 2\n2 1 255\n10 7", "P3 1 1 255\n1 2 3", "P4 9 1\n\xff\xff"}) {
    EXPECT_EQ(std::ranges::max(LoadImage(folder.Write("a.pnm", whole + "\n")).values()) > 0,
              whole[1] != '4')
        << whole;
    EXPECT_ERROR(FileError, "cut short",
                 LoadImage(folder.Write("a.pnm", whole.substr(0, whole.size() - 1))));
  }
}

TEST(Image, AThinImageKeepsOneRow) {
  const Matrix<float> shrunk = LoadImage(ViewOf(Matrix<float>(2, 3000, 0.5F)));
  EXPECT_EQ(shrunk.rows(), 1);
  EXPECT_EQ(shrunk.cols(), 300);
}

TEST(Image, BadFilesAreNamed) {
  const TemporaryFolder folder;
  const Matrix<std::uint8_t> bytes = demo::MakeTexture(0, 0, 100);
  for (const std::string name : {"cut.jpg", "cut.png", "cut.tif", "cut.pgm"}) {
    WriteImage({bytes.data(), SampleType::kUint8, 100, 100}, folder.path() / name);
    const std::string whole = ReadFile(folder.path() / name);
    EXPECT_EQ(LoadImage(folder.path() / name).rows(), 100);
    EXPECT_ERROR(FileError, name, LoadImage(folder.Write(name, whole.substr(0, whole.size() / 2))));
  }
  EXPECT_ERROR(FileError, "empty.png", LoadImage(folder.Write("empty.png", "")));
  EXPECT_ERROR(FileError, "absent.png", LoadImage(folder.path() / "absent.png"));
  EXPECT_ERROR(
      FileError, "not a JPEG",
      LoadImage(folder.Write(
          "a.png", R"(<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"/>)")));
}

}  // namespace
}  // namespace patchlex::test
