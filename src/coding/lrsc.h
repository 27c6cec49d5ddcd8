// Low-rank sparse coding (Zhang et al.). The descriptors of one region are coded together, on the
// union of their k nearest words, by LowRankSolver.

#pragma once

#include "coding/coder.h"
#include "coding/low_rank_solver.h"

namespace patchlex {

class LrscCoder final : public Coder {
 public:
  enum class Scaling { kCentered, kUnitWords, kNone };

  struct Options {
    int neighbors = 5;
    Scaling scaling = Scaling::kCentered;
    bool rescale = false;
    LowRankSolver::Options solver;

    void Declare(OptionTable& table) {
      table.Add("neighbors", neighbors, {1, 1024},
                "The nearest words that each descriptor adds to its region's dictionary.");
      table.AddChoice("scaling", scaling, {"centered", "unit-words", "none"},
                      "centered takes the training mean from descriptors and words, and gives both "
                      "unit length. unit-words only gives the words unit length.");
      table.Add(
          "rescale", rescale,
          "Undo the shrinkage: scale each code by the factor that best rebuilds its descriptor.");
      solver.Declare(table);
    }
  };

  static void Calibrate(FloatView sample, Codebook& codebook);

  LrscCoder(const Options& options, const Codebook& codebook);

  void Encode(const DescriptorView& descriptors, CodeSink& sink) const override;

 private:
  Matrix<float> ScaledWords() const;
  void Center(MatrixView<float> vectors) const;

  Options options_;
  FloatView mean_;
  Matrix<float> scaled_words_;
  WordSearch search_;
};

}  // namespace patchlex
