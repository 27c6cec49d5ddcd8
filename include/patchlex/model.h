#pragma once

#include <exception>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "patchlex/context.h"
#include "patchlex/score.h"
#include "patchlex/screening.h"

namespace patchlex {

struct TrainingSummary {
  int items = 0;
  double c = 0;  // The SVM's C, as given or as chosen.

  // Cross-validated on the training items. Absent if no class has two groups.
  std::optional<Estimate> estimate;
  int folds = 0;  // 1 means one held-out sample, as for very many items.

  // By rising numbers of items. The last point is the estimate.
  std::vector<CurvePoint> curve = {};
};

// A part of a model's vector. Only the coder "auto" has several.
struct BlockInfo {
  std::string name;
  double weight;  // Its share of the vector's squared length.
  int size;
  Options options;
};

struct Prediction {
  std::string label;
  std::vector<float> scores;         // One per class. The label's is the highest.
  std::vector<float> probabilities;  // Calibrated on held-out training items.

  // By how many standard deviations the input is less like its class than held-out items are.
  float novelty = 0;
  bool is_novel() const { return novelty > 1.5F; }  // As about 1 in 20 familiar ones are.

  // The indices of the `count` best classes, best first.
  std::vector<int> Top(int count) const;
};

// One input's place in a stream of results: its values, or why it has none.
struct Outcome {
  int item = 0;
  std::span<const float> values;  // Valid during the call that delivers it.
  std::exception_ptr error;
  float novelty = 0;
};
using OutcomeHandler = std::function<void(const Outcome&)>;

// A learnt pipeline from an input to a vector and, if it was trained on labels, to a class.
// Immutable: copies are cheap, and any number of threads may use one.
class Model {
 public:
  static constexpr int kFormatVersion = 1;

  static Model Train(const Screened& screened, const Options& options = Options(),
                     const Context& context = Context());

  // Screens the data set by the default rules first.
  static Model Train(const Dataset& dataset, const Options& options = Options(),
                     const Context& context = Context());

  // A new classifier on this model's codebook and blocks, so that the vectors in a cache serve
  // again. `options` may differ from options() only in the stage "svm".
  Model Retrain(const Screened& screened, const Options& options,
                const Context& context = Context()) const;

  // Learns the codebook alone. The model encodes, but has no classes.
  static Model TrainEncoder(std::span<const Input> inputs, const Options& options = Options(),
                            const Context& context = Context());

  // Briefly takes twice the file's size.
  static Model Load(const std::filesystem::path& path, const Context& context = Context(1));
  static Model FromBytes(std::string_view bytes);

  // Replaces the file whole, or not at all.
  void Save(const std::filesystem::path& path) const;
  std::string ToBytes() const;

  Prediction Predict(const Input& input) const;
  std::vector<Prediction> Predict(std::span<const Input> inputs,
                                  const Context& context = Context()) const;

  // From StreamScores().
  Prediction ToPrediction(const Outcome& outcome) const;

  // A row of class scores, or a pooled vector, for each input. Here and above, the first bad input
  // throws.
  Matrix<float> Scores(std::span<const Input> inputs, const Context& context = Context()) const;
  Matrix<float> Encode(std::span<const Input> inputs, const Context& context = Context()) const;

  // The same in constant memory, carrying on past bad inputs. `handle` is called in order, on the
  // calling thread.
  void StreamScores(std::span<const Input> inputs, const Context& context,
                    const OutcomeHandler& handle) const;
  void StreamVectors(std::span<const Input> inputs, const Context& context,
                     const OutcomeHandler& handle) const;

  // Matches the data set's classes to the model's by name. A bad input throws, unless `on_error`
  // is given: then it is passed there and left out of the score.
  Score Test(const Dataset& dataset, const Context& context = Context(),
             const OutcomeHandler& on_error = {}) const;

  const std::vector<std::string>& classes() const;
  const std::string& label_type() const;
  const Options& options() const;  // With what training took from the images.
  const TrainingSummary& summary() const;
  std::vector<BlockInfo> blocks() const;
  int vector_size() const;

  // Throws a DataError if it has no such class.
  int IndexOf(std::string_view label) const;

  // For the library's own use.
  struct Parts;
  explicit Model(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {}
  const Parts& parts() const { return *parts_; }

 private:
  std::shared_ptr<const Parts> parts_;
};

}  // namespace patchlex
