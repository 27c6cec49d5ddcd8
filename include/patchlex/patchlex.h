#pragma once

#include "patchlex/cluster.h"
#include "patchlex/error.h"
#include "patchlex/evaluation.h"
#include "patchlex/explanation.h"
#include "patchlex/low_rank_figure.h"
#include "patchlex/model.h"
#include "patchlex/output_file.h"
#include "patchlex/progress_printer.h"
#include "patchlex/report.h"
#include "patchlex/stages.h"
#include "patchlex/windows.h"

namespace patchlex {

// As in "0.1.0".
std::string_view Version();

}  // namespace patchlex
