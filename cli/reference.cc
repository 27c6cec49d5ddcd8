// The option reference, as Markdown that also reads well in a terminal. It is docs/options.md.

#include <fmt/format.h>

#include "commands.h"

namespace patchlex::cli {
namespace {

bool IsCoders(const OptionInfo& option) {
  return option.name.starts_with("coder.") && option.name != "coder.name";
}

std::string Entry(const OptionInfo& option) {
  return fmt::format("- `{}={}`: {} Takes {}.\n", option.name, ToText(option.value), option.help,
                     option.Domain());
}

// The settings that turn `from` into `to`, as a sentence.
std::string Changes(const Options& from, const Options& to) {
  Options reached = from;
  std::vector<std::string> settings;
  const auto reach = [&](const std::string& name) {
    if (reached.Get(name) == to.Get(name)) return;
    reached.Set(name, to.Get(name));
    settings.push_back(fmt::format("`{}={}`", name, ToText(to.Get(name))));
  };
  reach("coder.name");
  for (const OptionInfo& option : to.list()) reach(option.name);
  return settings.empty() ? "" : fmt::format(" Sets {}.", fmt::join(settings, ", "));
}

}  // namespace

ExitStatus ListOptions(const Arguments& /*arguments*/, Console& console) {
  const Options base("low-rank-paper");
  std::string text =
      "# Options\n\nThis page is the output of `patchlex options`. Options come from `--preset`, "
      "then "
      "`--config`, then `--coder`, then `--set stage.option=value`.\n\n## Presets\n\n";
  for (const auto& [name, summary] : Presets())
    text += fmt::format("- `{}`: {}{}\n", name, summary, Changes(base, Options(name)));

  text += "\n## Protocols\n\n";
  for (const Protocol& protocol : Protocols()) {
    text += fmt::format("- `{}`: {}\n", protocol.description.name, protocol.description.summary);
  }

  text += "\n## Stages\n\nWith the values of `low-rank-paper`.\n\n";
  for (const OptionInfo& option : base.list()) text += IsCoders(option) ? "" : Entry(option);

  for (const auto& [name, summary] : Coders(true)) {
    const Options options = Options(base).Set("coder.name", name);
    std::string entries;
    for (const OptionInfo& option : options.list()) {
      if (IsCoders(option)) {
        entries += Entry(option);
      } else if (option.name != "coder.name" && option.value != base.Get(option.name)) {
        entries += fmt::format("- Brings `{}={}`.\n", option.name, ToText(option.value));
      }
    }
    text += fmt::format("\n## Coder `{}`\n\n{}\n{}{}", name, summary, entries.empty() ? "" : "\n",
                        entries);
  }
  console.Print(text);
  return kDone;
}

}  // namespace patchlex::cli
