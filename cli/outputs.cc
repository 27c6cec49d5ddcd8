// The files that commands write.

#include <fmt/format.h>

#include "commands.h"
#include "tables.h"

namespace patchlex::cli {

void CheckOutputs(const Arguments& arguments, std::span<const Input> inputs) {
  namespace fs = std::filesystem;
  for (const fs::path& output : {arguments.output, arguments.report}) {
    if (output.empty()) continue;
    OutputFile::CheckWritable(output);
    if (!fs::exists(output)) continue;
    const auto check = [&](const fs::path& input) {
      if (std::error_code ignored; fs::equivalent(output, input, ignored))
        throw OptionError(fmt::format("the output {} is also an input", output.string()));
    };
    for (const fs::path& input : {arguments.data, arguments.model, arguments.recipe.config})
      check(input);
    for (const Input& input : inputs) check(PathOf(input));
    if (output == arguments.report) check(arguments.codebook);  // A model may replace its source.
  }
  if (!arguments.report.empty() && !arguments.output.empty() &&
      fs::weakly_canonical(fs::absolute(arguments.report)) ==
          fs::weakly_canonical(fs::absolute(arguments.output))) {
    throw OptionError("the model and the report need different names");
  }
}

void CheckPicture(const Arguments& arguments, std::span<const Input> inputs) {
  if (!arguments.output.empty()) Drawing::CheckWritable(arguments.output);
  CheckOutputs(arguments, inputs);
}

std::string Saved(const std::filesystem::path& path) {
  return path.empty() ? "" : fmt::format("Saved {}\n", Printable(path.string()));
}

}  // namespace patchlex::cli
