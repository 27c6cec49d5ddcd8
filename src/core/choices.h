// Helpers for tables whose entries have a `Choice description`.

#pragma once

#include <fmt/format.h>

#include "core/fail.h"
#include "patchlex/option_info.h"

namespace patchlex {

template <typename Entry>
std::vector<Choice> Descriptions(const std::vector<Entry>& table) {
  std::vector<Choice> choices;
  choices.reserve(table.size());
  for (const Entry& entry : table) choices.push_back(entry.description);
  return choices;
}

template <typename Entry>
std::vector<std::string> Names(const std::vector<Entry>& table) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const Entry& entry : table) names.push_back(entry.description.name);
  return names;
}

template <typename Entry>
const Entry& FindChoice(const std::vector<Entry>& table, std::string_view kind,
                        std::string_view name) {
  for (const Entry& entry : table) {
    if (entry.description.name == name) return entry;
  }
  Fail<OptionError>("unknown {} '{}': choose one of {}", kind, name, fmt::join(Names(table), ", "));
}

}  // namespace patchlex
