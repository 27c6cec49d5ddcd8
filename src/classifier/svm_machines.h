// SVMs on the Gram matrix of all the items, which serves every class, fold and C.

#pragma once

#include "classifier/machines.h"
#include "linalg/vector_store.h"

namespace patchlex {

Fit FitSvms(const SvmOptions& options, FloatView gram, const ClassifierTraining& training,
            const Split& split, double c, const Context& context);

// Chooses C by cross-validation, unless the options give it.
Machines SvmMachines(const SvmOptions& options, const VectorStore& vectors,
                     const ClassifierTraining& training, const Context& context);

}  // namespace patchlex
