#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace patchlex {

using OptionValue = std::variant<bool, std::int64_t, double, std::string, std::vector<double>>;

// A value as it is typed after `--set name=`.
std::string ToText(const OptionValue& value);

struct OptionInfo {
  std::string name;  // As in "coder.lambda1".
  std::string help;
  OptionValue value;  // Its alternative is the option's type.
  double min = 0;     // The range of a number, or of each number in a list.
  double max = 0;
  bool whole = false;                     // Whether the numbers are integers.
  std::vector<std::string> choices = {};  // What a text may be; anything if empty.

  // The values that the option takes, in words.
  std::string Domain() const;
};

// The name and summary of a preset, a coder or a protocol.
struct Choice {
  std::string name;
  std::string summary;
};

}  // namespace patchlex
