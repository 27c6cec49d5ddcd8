#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "patchlex/evaluation.h"
#include "patchlex/model.h"

namespace patchlex {

// Runs a job, and writes one self-contained page about it. The page holds small copies of some of
// the images, with their names below the folder that they share.
class Report {
 public:
  explicit Report(const Context& context = Context());

  // Work on this context, such as screening, is timed for the page too.
  const Context& context() const { return context_; }

  // These do as Model's and evaluation.h's functions do, and the page is about the last of them.
  Model Train(const Screened& screened, const Options& options,
              const std::optional<Model>& codebook = {});
  Score Test(const Model& model, const Dataset& dataset, const OutcomeHandler& on_error = {});
  std::vector<Evaluation> Compare(const Screened& screened, std::span<const Candidate> candidates,
                                  const SplitPlan& plan);

  // Reads images again, so save a model first. Replaces the file whole, or not at all.
  void Save(const std::filesystem::path& path) const;

 private:
  class StageClock;

  Context untimed_;
  std::shared_ptr<StageClock> clock_;
  Context context_;
  std::function<std::string()> write_page_;
};

}  // namespace patchlex
