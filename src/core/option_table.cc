#include "core/option_table.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "core/fail.h"
#include "core/text.h"

namespace patchlex {
namespace {

[[noreturn]] void FailDomain(const OptionInfo& option, std::string_view text) {
  Fail<OptionError>("{} must be {}, got '{}'", option.name, option.Domain(), text);
}

double ParseNumber(const OptionInfo& option, std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || std::isnan(value) ||
      (option.whole && value != std::floor(value))) {
    FailDomain(option, text);
  }
  if (value < option.min) {
    Fail<OptionError>("{} must be at least {}, got {}", option.name, option.min, text);
  }
  if (value > option.max) {
    Fail<OptionError>("{} must be at most {}, got {}", option.name, option.max, text);
  }
  return value;
}

}  // namespace

double AsWritten(float value) {
  const std::string text = fmt::to_string(value);
  double wide = 0;
  std::from_chars(text.data(), text.data() + text.size(), wide);
  return wide;
}

std::string ToText(const OptionValue& value) {
  return std::visit(
      []<typename T>(const T& held) {
        if constexpr (std::is_same_v<T, std::vector<double>>) {
          return fmt::format("{}", fmt::join(held, ","));
        } else {
          return fmt::format("{}", held);
        }
      },
      value);
}

std::string OptionInfo::Domain() const {
  if (std::holds_alternative<bool>(value)) return "true or false";
  if (std::holds_alternative<std::string>(value)) {
    return choices.empty() ? "text" : fmt::format("one of {}", fmt::join(choices, ", "));
  }
  const bool is_list = std::holds_alternative<std::vector<double>>(value);
  return fmt::format("a {}{}number{} from {} to {}", is_list ? "list of " : "",
                     whole ? "whole " : "", is_list ? "s" : "", min, max);
}

OptionValue OptionTable::Bind(std::string_view name, std::string_view help, OptionValue initial,
                              Range range, bool whole, const std::vector<std::string>& choices) {
  const std::string full_name = fmt::format("{}.{}", stage_, name);
  const auto known = std::ranges::find(list_, full_name, &OptionInfo::name);
  if (known != list_.end()) return known->value;
  list_.push_back({full_name, std::string(help), initial, range.min, range.max, whole, choices});
  return initial;
}

OptionValue ParseOption(const OptionInfo& option, std::string_view text) {
  text = Trim(text);
  if (std::holds_alternative<bool>(option.value)) {
    const std::string word = Lowercase(text);
    if (word != "true" && word != "false" && word != "1" && word != "0") FailDomain(option, text);
    return word == "true" || word == "1";
  }
  if (std::holds_alternative<std::string>(option.value)) {
    if (!option.choices.empty() && std::ranges::count(option.choices, text) == 0) {
      FailDomain(option, text);
    }
    return std::string(text);
  }
  if (std::holds_alternative<std::vector<double>>(option.value)) {
    if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
    std::vector<double> values;
    for (const auto part : SplitText(text, ',')) values.push_back(ParseNumber(option, part));
    return values;
  }
  const double value = ParseNumber(option, text);
  if (option.whole) return static_cast<std::int64_t>(value);
  return value;
}

std::pair<std::string_view, std::string_view> SplitSetting(std::string_view setting) {
  const std::size_t equals = setting.find('=');
  if (equals == std::string_view::npos) {
    Fail<OptionError>("a setting is written stage.option=value, got '{}'", setting);
  }
  return {Trim(setting.substr(0, equals)), setting.substr(equals + 1)};
}

}  // namespace patchlex
