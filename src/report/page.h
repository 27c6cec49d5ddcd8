// Findings as a page. Its script, page.js, draws everything from one JSON object.

#pragma once

#include <nlohmann/json.hpp>

#include "report/findings.h"

namespace patchlex {

using Json = nlohmann::ordered_json;

// `job` has the page's "title" and "stages", and perhaps "splits", "candidates" and the "best" of
// them.
std::string WritePage(Json job, const Findings& findings, const Dataset& dataset,
                      std::span<const std::vector<int>> duplicates, const Context& context);

}  // namespace patchlex
