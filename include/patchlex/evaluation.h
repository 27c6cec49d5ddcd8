#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "patchlex/context.h"
#include "patchlex/score.h"
#include "patchlex/screening.h"

namespace patchlex {

// Random splits with `train_per_class`, or else cross-validation.
struct SplitPlan {
  int train_per_class = 0;
  int test_per_class = 0;  // 0 means all the rest.
  int splits = 5;
  int folds = 5;
  std::uint64_t seed = 0;
};

// A published way of using a data set.
struct Protocol {
  Choice description;
  int classes;  // After leaving out the ones below.
  std::vector<std::string> left_out;
  int train_per_class;
  int test_per_class;
  int max_side;

  // Throws a DataError if the data set is not the protocol's.
  Dataset Select(const Dataset& dataset) const;
};

const std::vector<Protocol>& Protocols();
const Protocol& FindProtocol(std::string_view name);

struct Evaluation {
  std::vector<Score> splits;
  double seconds_per_item = 0;  // From input to vector, on one thread.
  double test_to_train_ratio = 0;
  std::vector<std::vector<int>> training_items = {};  // Of each split, in the screened data set.

  // Per split: what training estimated, and the expected calibration error on the test items. That
  // is the mean gap between the best class's probability and how often it is right, in 10 bins.
  std::vector<std::optional<Estimate>> estimates = {};
  std::vector<double> calibration_errors = {};

  // Of the splits' balanced accuracies. One split has no deviation.
  double Mean() const;
  std::optional<double> Deviation() const;

  // Over the test items of all the splits.
  double Recall(int true_class) const;
};

// Every split learns everything, the codebook included, from its own training items.
Evaluation Evaluate(const Dataset& dataset, const Options& options, const SplitPlan& plan,
                    const Context& context = Context());

// Evaluates each candidate on the same splits. Stages that candidates share run once, and every
// result equals what Evaluate() gives for that candidate alone.
std::vector<Evaluation> Compare(const Screened& screened, std::span<const Options> candidates,
                                const SplitPlan& plan, const Context& context = Context());

// Screens the data set by the default rules first, as Evaluate() does.
std::vector<Evaluation> Compare(const Dataset& dataset, std::span<const Options> candidates,
                                const SplitPlan& plan, const Context& context = Context());

struct Difference {
  double mean = 0;

  // Half the width of the 95% interval, by Nadeau and Bengio's corrected t-test, which allows for
  // the overlap between splits. One split gives none.
  std::optional<double> margin;
};

// In balanced accuracy, split by split.
Difference PairedDifference(const Evaluation& candidate, const Evaluation& baseline);

struct Candidate {
  std::string name;
  Options options;
};

// Changes to options, in the order in which they apply. A setting or a sweep passes over the
// candidates whose coder lacks its option, provided that some candidate has it.
struct Recipe {
  std::vector<std::string> presets = {"default"};
  std::filesystem::path config = {};
  std::vector<std::string> coders = {};
  std::vector<std::string> settings = {};  // As "stage.option=value".
  std::vector<std::string> sweeps =
      {};  // As "stage.option=a,b"; lists as "sift.bin_sizes=[4],[4,8]".

  // One per combination of a preset, a coder and a value of each sweep.
  std::vector<Candidate> Candidates() const;
};

}  // namespace patchlex
