// Fills the stores of training vectors, from the cache where it can.

#include <atomic>

#include "core/machine.h"
#include "linalg/local_store.h"
#include "pipeline/budget.h"
#include "pipeline/cache.h"
#include "pipeline/learning.h"
#include "pipeline/workers.h"

namespace patchlex {
namespace {

// One block of one encoder.
struct Part {
  LocalStore* store;
  int encoder;
  int block;
  int offset;  // In the encoder's vector.
  int size;
  Precision cached_as;
  std::string key;  // To which an item's content is added.
};

void SetRow(const Part& part, int row, Precision precision, std::string_view cached) {
  if (precision == part.cached_as) return part.store->Set(row, part.block, cached);
  std::vector<float> values(part.size);
  Unpack(cached.data(), part.cached_as, 0, 1, values);
  part.store->Set(row, part.block, Pack(values, precision));
}

}  // namespace

StoreShape ShapeOf(const Encoder& encoder, int rows, Precision precision) {
  StoreShape shape{rows, {}, precision};
  for (const Block& block : encoder.blocks) shape.blocks.push_back(block.pyramid.size());
  return shape;
}

std::vector<std::unique_ptr<VectorStore>> StoreVectors(std::vector<Encoder> encoders, Items items,
                                                       const Placement& placement,
                                                       const Context& context) {
  std::vector<std::unique_ptr<VectorStore>> stores;
  if (context.workers() != nullptr) {
    for (const Encoder& encoder : encoders)
      stores.push_back(
          context.workers()->StoreVectors(encoder, items, placement.precision, context));
    return stores;
  }
  ReturnFreedMemory();
  const Cache cache(context);
  std::vector<Part> parts;
  for (Encoder& encoder : encoders) {
    auto store = std::make_unique<LocalStore>(ShapeOf(encoder, Size(items), placement.precision),
                                              placement.folder);
    const Precision cached_as = BestPrecision(encoder.config);
    for (int b = 0, offset = 0; Block & block : encoder.blocks) {
      block.weight = 1;
      const int size = block.pyramid.size();
      parts.push_back(
          {store.get(), Size(stores), b++, std::exchange(offset, offset + size), size, cached_as,
           !cache.is_on()
               ? ""
               : fmt::format("vector {} {} {}", block.config.Key(Stage::kPooling),
                             static_cast<int>(cached_as), DigestOf(LearntBytes(block)))});
    }
    stores.push_back(std::move(store));
  }

  const auto recall = [&](int row, const std::string& content) {
    return std::ranges::all_of(parts, [&](const Part& part) {
      const std::optional<std::string> bytes = cache.Get(part.key + content);
      if (!bytes || bytes->size() != PackedSize(part.size, part.cached_as)) return false;
      SetRow(part, row, placement.precision, *bytes);
      return true;
    });
  };
  std::atomic<int> recalled = 0;
  std::optional<WorkerPool> workers(std::in_place, encoders, context.threads());
  context.ForEach("Encoding", Size(items), [&](int row, int number) {
    Item item = items[row];
    const std::string content = cache.is_on() ? ContentOf(*item.input) : "";
    if (cache.is_on() && recall(row, content)) return static_cast<void>(++recalled);
    // A file may change at any time, and an entry must hold what its key says.
    if (cache.is_on() && item.survey != nullptr && item.survey->content != content)
      item.survey = nullptr;
    EncodingWorker& worker = (*workers)[number];
    ThrowIf(worker.Encode(item));
    const bool keeps = cache.is_on() && ContentOf(*item.input) == content;
    for (const Part& part : parts) {
      const std::string bytes =
          Pack(worker.vector(part.encoder).subspan(part.offset, part.size), part.cached_as);
      SetRow(part, row, placement.precision, bytes);
      if (keeps) cache.Put(part.key + content, bytes);
    }
  });
  if (cache.is_on())
    context.Remark(fmt::format("encoded {} training images, and took {} from the cache",
                               Size(items) - recalled, recalled.load()));
  workers.reset();
  ReturnFreedMemory();
  return stores;
}

}  // namespace patchlex
