#include "image/image_windows.h"

#include <cstring>
#include <map>
#include <optional>

#include "core/files.h"
#include "core/numeric.h"
#include "core/reservation.h"
#include "image/image_file.h"
#include "image/pull.h"

namespace patchlex {
namespace {

// Some rows of a file in memory, with its samples and metadata. They only ever move down.
class Strip {
 public:
  Strip(VipsImage* source, int height)
      : region_(vips_region_new(source)), image_(vips_image_new_memory()), top_(-height) {
    if (vips_image_pipelinev(image_.get(), VIPS_DEMAND_STYLE_ANY, source, nullptr) != 0)
      FailWithVipsError();
    image_->Ysize = height;
    if (vips_image_write_prepare(image_.get()) != 0) FailWithVipsError();
  }

  void MoveTo(int top) {
    constexpr int kRows = 16;
    const int height = image_->Ysize;
    const std::size_t line = VIPS_IMAGE_SIZEOF_LINE(image_);
    const int shared = std::max(std::exchange(top_, top) + height - top, 0);
    std::memmove(image_->data, image_->data + line * (height - shared), line * shared);
    for (int first = shared; first < height; first += kRows) {
      const VipsRect rows{0, top + first, image_->Xsize, std::min(kRows, height - first)};
      if (vips_region_prepare(region_.get(), &rows) != 0) FailWithVipsError();
      for (int y = first; y < first + rows.height; ++y)
        std::memcpy(image_->data + line * y, VIPS_REGION_ADDR(region_.get(), 0, top + y), line);
    }
  }

  Owned<VipsImage> Cut(int left, int width) const {
    Owned<VipsImage> window(static_cast<VipsImage*>(g_object_ref(image_.get())));
    Apply(window, vips_crop, left, 0, width, image_->Ysize);
    return window;
  }

 private:
  Owned<VipsRegion> region_;
  Owned<VipsImage> image_;
  int top_;
};

struct StoredWindow {
  int number;
  int left;
};

// The windows by the stored row at which they start.
std::map<int, std::vector<StoredWindow>> StoredRows(const WindowGrid& grid, const Turn& turn) {
  std::map<int, std::vector<StoredWindow>> rows;
  for (int number = 0; number < grid.rows * grid.cols; ++number) {
    int x = grid.Left(number % grid.cols);
    int y = grid.Top(number / grid.cols);
    if (turn.flips_x) x = grid.image.width - grid.window.width - x;
    if (turn.flips_y) y = grid.image.height - grid.window.height - y;
    if (turn.transposes) std::swap(x, y);
    rows[y].push_back({number, x});
  }
  return rows;
}

}  // namespace

WindowGrid::WindowGrid(Extent image, int size)
    : image(image),
      window{std::min(size, image.width), std::min(size, image.height)},
      rows(DivideUp(image.height, window.height)),
      cols(DivideUp(image.width, window.width)) {}

void ForEachWindow(const std::filesystem::path& path, int size, const ImageOptions& options,
                   const Context& context, const std::function<void(const WindowGrid&)>& start,
                   const std::function<void(int, int, const Picture&)>& use) {
  CheckIsFile(path);
  try {
    std::optional<ImageFile> file;
    RunVips([&] { file.emplace(path); });
    const Turn turn(file->orientation);
    const WindowGrid grid(turn.Apply(file->extent), size);
    start(grid);
    const Extent stored = turn.Apply(grid.window);
    const MemoryLimit limit(context.memory());
    Reservation::Check(file->HeldBytes() +
                       static_cast<std::int64_t>(VIPS_IMAGE_SIZEOF_LINE(file->image)) *
                           stored.height);
    Strip strip(file->image.get(), stored.height);
    std::vector<Picture> pictures(context.threads());
    for (const auto& row : StoredRows(grid, turn)) {
      const std::vector<StoredWindow>& windows = row.second;
      strip.MoveTo(row.first);
      context.Within({"Classifying windows", row.first, file->extent.height})
          .ForEach("", Size(windows), [&](int i, int worker) {
            RunVips([&] {
              PullPicture(strip.Cut(windows[i].left, stored.width), stored, file->orientation,
                          options, pictures[worker]);
            });
            use(windows[i].number, worker, pictures[worker]);
          });
    }
  } catch (const VipsError& error) {
    FailToRead(path, error);
  }
}

}  // namespace patchlex
