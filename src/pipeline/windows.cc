#include "patchlex/windows.h"

#include "image/image_windows.h"
#include "pipeline/budget.h"
#include "pipeline/model_parts.h"

namespace patchlex {

ClassMap ClassifyWindows(const Model& model, const std::filesystem::path& image, int size,
                         const Context& outer) {
  const Classifier& classifier = model.parts().ClassifierOrFail();
  const Encoder& encoder = model.parts().encoder;
  const int least = PatchSpan(std::ranges::min(encoder.config.sift.bin_sizes));
  if (size < least)
    Fail<OptionError>("a window of {} pixels is too small: one patch needs {}", size, least);

  const Context context = outer.WithThreads(PlanStream(model, outer.threads(), 1, outer).threads);
  ClassMap map;
  const auto start = [&](const WindowGrid& grid) {
    map = {grid.image.width, grid.image.height, grid.window.width, grid.window.height, {}, {}, {}};
    for (int row = 0; row < grid.rows; ++row) {
      for (int col = 0; col < grid.cols; ++col)
        map.windows.push_back({grid.Left(col), grid.Top(row)});
    }
    map.scores.Resize(Size(map.windows), Size(model.classes()));
    map.novelties.resize(map.windows.size());
  };
  WorkerPool workers({&encoder, 1}, context.threads());
  const auto classify = [&](int window, int number, const Picture& picture) {
    workers[number].Encode(picture);
    map.novelties[window] = classifier.Score(workers[number].vector(), map.scores[window]);
  };
  ThrowIf(CatchNamed(image, -1, [&] {
    ForEachWindow(image, size, encoder.config.image, context, start, classify);
  }));
  return map;
}

}  // namespace patchlex
