#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "patchlex/option_info.h"

namespace patchlex {

std::vector<Choice> Presets();

// The coders of descriptors. "coder.name" also takes "auto", which mixes several pipelines.
std::vector<Choice> Coders(bool with_auto = false);

// A value for every option of the pipeline. Changes apply in order, and a bad one throws an
// OptionError that names the option.
class Options {
 public:
  explicit Options(std::string_view preset = "default");

  // A text is parsed as the option's type. Changing "coder.name" resets the coder's options, and
  // swaps the defaults that the old coder brought for other stages for those of the new one.
  Options& Set(std::string_view name, const OptionValue& value);

  // Sets "stage.option=value".
  Options& Set(std::string_view assignment);

  // Sets the options of a JSON object, written as {"coder": {"lambda1": 0.2}} or as
  // {"coder.lambda1": 0.2}. The coder's name is applied first.
  Options& SetJson(std::string_view json);
  Options& SetFromFile(const std::filesystem::path& json_file);

  const OptionValue& Get(std::string_view name) const;

  // Stage by stage, in the order in which the stages run.
  const std::vector<OptionInfo>& list() const { return list_; }

  // Every option, in the form that SetJson() reads.
  std::string ToJson() const;

 private:
  void ResetCoder();

  std::vector<OptionInfo> list_;
  std::map<std::string, OptionValue> displaced_;  // By the coder's defaults, and not set since.
};

}  // namespace patchlex
