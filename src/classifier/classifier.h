// From a vector to a score per class, of which the highest wins, and to how far to trust that.

#pragma once

#include "classifier/machines.h"
#include "classifier/novelty.h"

namespace patchlex {

class Classifier {
 public:
  // Checks the tensors' shapes.
  Classifier(const SvmOptions& options, int classes, int dimension, Tensors tensors);
  Classifier(Classifier&&) = default;  // A copy would point into the original's tensors.
  Classifier& operator=(Classifier&&) = default;

  // Returns the vector's novelty.
  float Score(std::span<const float> vector, std::span<float> scores) const;

  // Both kernels are sums over the vector's entries. Gives the terms of a class's score for the
  // entries from `offset` on; all of them and the bias add up to the score.
  std::vector<float> Terms(int label, int offset, std::span<const float> entries) const;
  float bias(int label) const { return tensors_.at("biases")(0, label); }

  std::vector<float> Probabilities(std::span<const float> scores) const;

  // "weights" has a row per class, over the dimensions or else over the rows of "support_vectors".
  const Tensors& tensors() const { return tensors_; }

 private:
  Tensors tensors_;
  bool is_linear_;
  NoveltyScorer novelty_;
};

// What a classifier made of a labelled item that it had not seen.
struct Verdict {
  Verdict() = default;
  Verdict(int item, int label, std::span<const float> probabilities, int predicted)
      : item(item),
        label(label),
        predicted(predicted),
        confidence(probabilities[predicted]),
        own_probability(probabilities[label]) {}

  bool is_right() const { return predicted == label; }

  int item;
  int label;
  int predicted;
  float confidence;       // The probability of the predicted class,
  float own_probability;  // and of its label.
};

// `groups` are those of the verdicts' items, as in Dataset.
Score ScoreOf(std::span<const Verdict> verdicts, const std::vector<std::string>& classes,
              std::span<const int> groups = {});

// The wrong ones, the most confident first, and no item twice.
std::vector<Verdict> WorstMistakes(std::vector<Verdict> verdicts, int count);

}  // namespace patchlex
