#pragma once

#include "patchlex/error.h"
#include "patchlex/evaluation.h"
#include "patchlex/model.h"
#include "patchlex/output_file.h"
#include "patchlex/progress_printer.h"
#include "patchlex/stages.h"

namespace patchlex {

// As in "0.1.0".
std::string_view Version();

}  // namespace patchlex
