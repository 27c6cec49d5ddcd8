// The seam at which other machines take over the stages that read many items. Each method does what
// the function of its name does on this machine, which passes the call on if the context has
// workers.

#pragma once

#include "pipeline/encoding.h"
#include "pipeline/sampling.h"

namespace patchlex {

class Workers {
 public:
  virtual ~Workers() = default;

  virtual Surveyed SurveyItems(Items items, std::span<const Config> configs,
                               const Context& context) const = 0;
  virtual Descriptors DrawDescriptors(const Config& config, Items items, const DrawPlan& plan,
                                      const Context& context) const = 0;
  virtual std::unique_ptr<VectorStore> StoreVectors(const Encoder& encoder, Items items,
                                                    Precision precision,
                                                    const Context& context) const = 0;
  virtual void StreamOutcomes(const Model& model, Output output, Items items,
                              const Context& context, const OutcomeHandler& handle) const = 0;
};

}  // namespace patchlex
