// How a job divides its memory. The plan follows from the options and the numbers of items and
// classes alone, so it is known before any image is read, and does not depend on the threads.

#pragma once

#include "pipeline/encoding.h"

namespace patchlex {

// The bytes for all the threads' buffers, and for decoded pictures.
double WorkerShare(const Context& context);
double KeptPictureShare(const Context& context);

// What a thread holds while it decodes an image.
double PictureBytes(int side);

// At most the number of values in the block of an input like this one.
double PlannedSize(const Config& block, const Input& input);

// The precision of vectors when there is room.
inline Precision BestPrecision(const Config& config) {
  return config.is_auto() ? Precision::kBytes : Precision::kFloats;
}

class Budget {
 public:
  // For training each configuration, perhaps on a given model's blocks. Throws an OptionError if
  // the memory cannot hold that.
  Budget(std::span<const Config> configs, Items items, int classes, const Context& context,
         const Model* codebook = nullptr);

  // Reports the disk, if any, that training needs. Each time leaves its own vectors in a cache.
  void Announce(int times = 1) const;

  // With no more threads than there is room for.
  const Context& context() const { return context_; }

  // On how many items "auto" chooses its blocks: all of them, or a sample.
  int ChoosingItems(const Config& config) const;

  // Whether the items are too many for a Gram matrix.
  bool Streams(const Config& config) const;
  int HeldOutItems() const;
  int ClassesAtOnce(int dimension) const;

  // For vectors that are held together, while the solver of any of these configurations runs.
  Placement Place(std::span<const Config> configs, int rows, double dimension) const;

 private:
  std::vector<BlockPlan> Plans(const Config& config) const;
  double Dimension(const Config& config) const;
  double SolverBytes(const Config& config, int rows) const;

  std::span<const Config> configs_;
  const Model* codebook_;
  const Input* first_;
  bool reads_images_;
  int items_;
  int classes_;
  Context context_;
  double spare_ = 0;   // Beyond the program, the lists of items and the models.
  double worker_ = 0;  // One thread's buffers.
};

// Throws an OptionError if the model in this file cannot be loaded.
void CheckRoomToOpen(const std::filesystem::path& model, const Context& context);

struct StreamPlan {
  int threads;
  int slots;  // Results that wait for their turn.
};

// For results of `width` values, and threads that hold `load` times an encoder's buffers. Throws an
// OptionError if the memory cannot hold the model.
StreamPlan PlanStream(const Model& model, int items, int width, const Context& context,
                      double load = 1);

}  // namespace patchlex
