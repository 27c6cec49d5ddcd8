#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "patchlex/option_info.h"

namespace patchlex {

struct Range {
  double min;
  double max;
};

// 0.1F as the double 0.1, and not as 0.10000000149.
double AsWritten(float value);
template <typename T>
T AsWritten(T value) {
  return value;
}

// Ties the fields of an options struct to named values. A struct states each default in its
// member's initialiser, and everything else in one line of its Declare():
//
//   int step = 4;
//   void Declare(OptionTable& table) { table.Add("step", step, {1, 64}, "Pixels between ..."); }
//
// An option that the list lacks joins it, with the field's value. One that it has sets the field.
class OptionTable {
 public:
  OptionTable(std::string_view stage, std::vector<OptionInfo>& list) : stage_(stage), list_(list) {}

  void Add(std::string_view name, bool& field, std::string_view help) {
    field = std::get<bool>(Bind(name, help, field));
  }

  void Add(std::string_view name, std::string& field, std::string_view help) {
    field = std::get<std::string>(Bind(name, help, field));
  }

  template <typename T>
  void Add(std::string_view name, T& field, Range range, std::string_view help) {
    using Stored = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;
    field = static_cast<T>(std::get<Stored>(
        Bind(name, help, static_cast<Stored>(AsWritten(field)), range, std::is_integral_v<T>)));
  }

  template <typename T>
  void Add(std::string_view name, std::vector<T>& field, Range range, std::string_view help) {
    const auto values = std::get<std::vector<double>>(Bind(
        name, help, std::vector<double>(field.begin(), field.end()), range, std::is_integral_v<T>));
    field.assign(values.begin(), values.end());
  }

  // `choices` names the enumerators in order.
  template <typename Enum>
  void AddChoice(std::string_view name, Enum& field, const std::vector<std::string>& choices,
                 std::string_view help) {
    const auto chosen = std::get<std::string>(
        Bind(name, help, choices[static_cast<int>(field)], {}, false, choices));
    field = static_cast<Enum>(std::ranges::find(choices, chosen) - choices.begin());
  }

 private:
  OptionValue Bind(std::string_view name, std::string_view help, OptionValue initial,
                   Range range = {}, bool whole = false,
                   const std::vector<std::string>& choices = {});

  std::string_view stage_;
  std::vector<OptionInfo>& list_;
};

// The struct that `list` describes under `stage`. Options that `list` lacks are added to it.
template <typename Options>
Options BindOptions(std::string_view stage, std::vector<OptionInfo>& list) {
  Options options;
  OptionTable table(stage, list);
  options.Declare(table);
  return options;
}

// Parses `text` as the option's type and checks its range. Throws an OptionError that names it.
OptionValue ParseOption(const OptionInfo& option, std::string_view text);

// The two sides of "name=value".
std::pair<std::string_view, std::string_view> SplitSetting(std::string_view setting);

}  // namespace patchlex
