#include "image/tiff.h"

#include <tiffio.h>

#include <memory>

namespace patchlex {

bool IsRawYCbCrTiff(const std::filesystem::path& path) {
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff(TIFFOpen(path.c_str(), "rm"), TIFFClose);
  std::uint16_t photometric = 0;
  std::uint16_t compression = 0;
  return tiff && TIFFGetField(tiff.get(), TIFFTAG_PHOTOMETRIC, &photometric) == 1 &&
         TIFFGetFieldDefaulted(tiff.get(), TIFFTAG_COMPRESSION, &compression) == 1 &&
         photometric == PHOTOMETRIC_YCBCR && compression != COMPRESSION_JPEG;
}

}  // namespace patchlex
