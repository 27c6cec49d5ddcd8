#include "pipeline/budget.h"

#include <cstdlib>

#include "classifier/novelty.h"
#include "classifier/streamed_solver.h"
#include "core/machine.h"
#include "pipeline/cache.h"
#include "pipeline/model_parts.h"
#include "pipeline/sampling.h"

namespace patchlex {
namespace {

constexpr double kMiB = 1 << 20;
constexpr double kUsable = 0.9;  // The rest is the allocator's.
constexpr double kProgramBytes = 48 * kMiB;
constexpr double kBytesPerTrainingItem = 2400;  // Paths, surveys, groups and folds.
constexpr double kBytesPerListedItem = 600;
constexpr double kSketchBytes = 4.0 * kMaxSketchedEntries;

double Memory(const Context& context) { return static_cast<double>(context.memory()); }

double ChoosingBytes(int blocks, double items) { return 4 * (blocks + 5) * items * items; }

// For a square image: its planes, its descriptors before and after their transform, and its vector.
double EncodingBytes(const Config& block, int side, double dimension) {
  double patches = 0;
  for (const int bin : block.sift.bin_sizes)
    patches += PatchGrid({side, side}, bin, block.sift.step).size();
  return PictureBytes(side) + 64.0 * side * side + 8 * dimension +
         8 * std::min<double>(patches, kMaxDescriptors) *
             DescriptorDimension(block.image, block.sift);
}

int LongestSide(const Config& config, Items items) {
  int side = 0;
  for (const auto& [input, survey, number] : items) {
    if (survey == nullptr) return 0;
    if (!survey->fingerprint.thumbnail) continue;
    const auto [width, height] = ScaledExtent(survey->original, config.image);
    side = std::max({side, width, height});
  }
  return side;
}

void CheckMemory(double needed, std::string_view cause, const Context& context) {
  if (needed <= kUsable * Memory(context)) return;
  Fail<OptionError>("the job needs about {} of memory, and may use {}: raise --memory, or {}",
                    BytesText(1.1 * needed / kUsable), BytesText(Memory(context)), cause);
}

std::filesystem::path ScratchFolder(const Context& context) {
  if (!context.cache().empty()) return context.cache();
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != 0 ? folder : "/var/tmp";  // /tmp is often memory.
}

}  // namespace

double WorkerShare(const Context& context) { return Memory(context) / 4; }
double KeptPictureShare(const Context& context) {
  return std::min(Memory(context) / 16, 256 * kMiB);
}
double PictureBytes(int side) { return 6 * kMiB + 36.0 * side * side; }

double PlannedSize(const Config& block, const Input& input) {
  const int given = DimensionOf(block, input);
  const int dimension = (block.descriptor.pca > 0 ? std::min(block.descriptor.pca, given) : given) +
                        (block.descriptor.position > 0 ? 2 : 0);
  double cells = 0;
  for (const PyramidLevel& level : block.pooling.Levels()) cells += level.rows * level.cols;
  return cells * block.codebook.words * std::max(block.coder->moments * dimension, 1);
}

Budget::Budget(std::span<const Config> configs, Items items, int classes, const Context& context,
               const Model* codebook)
    : configs_(configs),
      codebook_(codebook),
      first_(items[0].input),
      reads_images_(AreImages(items)),
      items_(Size(items)),
      classes_(classes),
      context_(context) {
  double held =
      kProgramBytes + KeptPictureShare(context) + items_ * (kBytesPerTrainingItem + 16.0 * classes);
  double vectors = 0;
  double learning = 0;
  double solving = 0;
  for (const Config& config : configs) {
    const double dimension = Dimension(config);
    if (dimension > Pyramid::kMaxSize) continue;  // The pyramid will refuse it.
    const bool is_linear = config.svm.is_linear();
    held += 4 * dimension * (is_linear ? classes : items_);
    vectors += dimension;
    const double streaming = 4.0 * Square(std::min(items_, StreamedSolver::kSampleRows)) * 2 +
                             StreamedSolver::BytesPerClass(items_, static_cast<int>(dimension));
    solving = std::max({solving, 4 * dimension * classes,
                        is_linear ? streaming
                                  : std::max(SolverBytes(config, items_), 8 * dimension * items_) +
                                        4 * dimension * items_});
    const int side = LongestSide(config, items);
    for (const BlockPlan& plan : Plans(config)) {
      worker_ = std::max(worker_, EncodingBytes(plan.config, side, vectors));
      if (codebook != nullptr) continue;
      const int copies =
          plan.config.descriptor.pca > 0 || plan.config.descriptor.position > 0 ? 2 : 1;
      learning = std::max(learning, config.sample.descriptors *
                                        (4.0 * copies * DimensionOf(plan.config, *first_) + 100));
    }
  }
  CheckMemory(held + solving, "use fewer words, cells or images", context);
  CheckMemory(held + learning + worker_, "lower sample.descriptors or image.max_side", context);
  spare_ = kUsable * Memory(context) - held;
  context_ = context.WithThreads(std::min(WorkerShare(context), spare_ - learning) /
                                 std::max(worker_, 1.0));
}

std::vector<BlockPlan> Budget::Plans(const Config& config) const {
  if (codebook_ == nullptr) return PlanBlocks(config, reads_images_);
  const std::vector<Block>& blocks = codebook_->parts().encoder.blocks;
  return {blocks.begin(), blocks.end()};
}

double Budget::Dimension(const Config& config) const {
  double dimension = 0;
  for (const BlockPlan& plan : Plans(config)) dimension += PlannedSize(plan.config, *first_);
  return dimension;
}

int Budget::ChoosingItems(const Config& config) const {
  const int wanted = AutoOptionsOf(config).max_images;
  const double room = std::sqrt(spare_ / ChoosingBytes(Size(Plans(config)), 1));
  if (items_ <= wanted && items_ <= room) return items_;
  return static_cast<int>(
      std::min<double>(std::min(wanted, items_) / 2, room));  // NOLINT(bugprone-integer-division)
}

// With a Gram matrix, and then with the sketches that novelty is learnt on.
double Budget::SolverBytes(const Config& config, int rows) const {
  const double n = rows;
  if (config.is_auto() && rows <= ChoosingItems(config))
    return std::max(ChoosingBytes(Size(Plans(config)), n), kSketchBytes * n);
  // A slab of all the rows, and each C's held-out scores.
  return std::max((config.is_auto() ? 9 : 4) * n * n + 4096 * n, kSketchBytes * n) +
         20 * n * classes_;
}

// The time on a Gram matrix grows with the square of the items, and that of streaming with the
// items times the classes.
bool Budget::Streams(const Config& config) const {
  if (!config.svm.is_linear() || (config.is_auto() && ChoosingItems(config) == items_))
    return false;
  return items_ > std::max(4096, 64 * classes_) || SolverBytes(config, items_) > spare_;
}

int Budget::HeldOutItems() const {
  return static_cast<int>(std::min(std::max(4096.0, 8.0 * classes_), spare_ / 2 / kSketchBytes));
}

int Budget::ClassesAtOnce(int dimension) const {
  return static_cast<int>(std::clamp<double>(
      spare_ / 3 / StreamedSolver::BytesPerClass(items_, dimension), 1, classes_));
}

Placement Budget::Place(std::span<const Config> configs, int rows, double dimension) const {
  double taken = std::max({WorkerShare(context_), worker_, 4 * dimension * classes_});
  Precision best = Precision::kFloats;
  for (const Config& config : configs) {
    taken =
        std::max(taken, Streams(config) && rows == items_ ? spare_ / 2 : SolverBytes(config, rows));
    if (BestPrecision(config) != Precision::kFloats || (Streams(config) && rows == items_))
      best = Precision::kBytes;
  }
  const double values = dimension * rows;
  const bool needs_floats =
      std::ranges::any_of(configs, [](const Config& config) { return !config.svm.is_linear(); });
  if (best == Precision::kFloats && 4 * values + taken <= spare_) return {};
  if (needs_floats) return {Precision::kFloats, ScratchFolder(context_)};
  return {Precision::kBytes, 1.02 * values + taken <= spare_ ? "" : ScratchFolder(context_)};
}

void Budget::Announce(int times) const {
  const Cache cache(context_);
  if (cache.is_on()) cache.CheckWritable();
  if (context_.workers() != nullptr) return;
  double dimension = 0;
  double cached = 0;
  for (const Config& config : configs_) {
    dimension += Dimension(config);
    cached += items_ * Dimension(config) * (BestPrecision(config) == Precision::kFloats ? 4 : 1.02);
  }
  const auto [precision, folder] = Place(configs_, items_, dimension);
  const double spilled =
      folder.empty() ? 0 : items_ * dimension * (precision == Precision::kFloats ? 4 : 1.02);
  if (spilled == 0 && !cache.is_on()) return;
  std::error_code error;
  const auto free =
      static_cast<double>(std::filesystem::space(ScratchFolder(context_), error).available);
  if (error) Fail<FileError>("{}: {}", ScratchFolder(context_).string(), error.message());
  context_.Remark(fmt::format("training needs up to {} of disk in {}, which has {} free",
                              BytesText(spilled + (cache.is_on() ? times * cached : 0)),
                              ScratchFolder(context_).string(), BytesText(free)));
}

void CheckRoomToOpen(const std::filesystem::path& model, const Context& context) {
  CheckMemory(kProgramBytes + 2 * static_cast<double>(std::filesystem::file_size(model)),
              "use a smaller model than " + model.string(), context);
}

StreamPlan PlanStream(const Model& model, int items, int width, const Context& context,
                      double load) {
  double held = kProgramBytes + kBytesPerListedItem * items;
  if (const auto& classifier = model.parts().classifier) {
    for (const auto& [name, tensor] : classifier->tensors())
      held += static_cast<double>(tensor.values().size_bytes());
  }
  double worker = 0;
  for (const Block& block : model.parts().encoder.blocks)
    worker = std::max(worker, load * EncodingBytes(block.config, block.config.image.max_side,
                                                   model.vector_size()));
  CheckMemory(held, "use a smaller model, or fewer images at once", context);
  const double spare = kUsable * Memory(context) - held;
  const int threads = context.WithThreads(spare / (worker + 8.0 * width)).threads();
  const double slots = std::min((spare - threads * worker) / 4, 16 * kMiB) / width;
  return {threads, std::min(static_cast<int>(std::clamp<double>(slots, threads, 32 * threads)),
                            std::max(items, 1))};
}

}  // namespace patchlex
