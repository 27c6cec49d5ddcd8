#include "patchlex/options.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/files.h"
#include "core/text.h"
#include "pipeline/config.h"
#include "pipeline/presets.h"

namespace patchlex {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr std::string_view kCoderName = "coder.name";

[[noreturn]] void FailUnknown(std::string_view name, const Options& options) {
  std::vector<std::string_view> siblings;
  for (const OptionInfo& option : options.list()) {
    if (StageOf(option.name) == StageOf(name)) siblings.push_back(option.name);
  }
  if (siblings.empty()) {
    Fail<OptionError>("unknown option '{}': write stage.option, where the stage is one of {}", name,
                      fmt::join(kStageNames, ", "));
  }
  const bool is_coder = StageOf(name) == "coder";
  Fail<OptionError>("unknown option '{}': the {} has {}", name,
                    is_coder ? ToText(options.Get(kCoderName)) + " coder" : "stage",
                    fmt::join(siblings, ", "));
}

std::string JsonToText(const OrderedJson& value) {
  if (value.is_string()) return value;
  if (!value.is_array()) return value.dump();
  std::vector<std::string> parts;
  for (const OrderedJson& part : value) parts.push_back(JsonToText(part));
  return fmt::format("{}", fmt::join(parts, ","));
}

// Options lie at most three levels deep: stage, option, list.
OrderedJson ParseShallowJson(std::string_view text) {
  try {
    return OrderedJson::parse(
        text, [](int depth, OrderedJson::parse_event_t /*event*/, OrderedJson& /*value*/) {
          if (depth > 3) Fail<OptionError>("the options are nested too deeply");
          return true;
        });
  } catch (const OrderedJson::exception& error) {
    const std::string_view message = error.what();
    Fail<OptionError>("the options are not valid JSON:{}", message.substr(message.find(']') + 1));
  }
}

}  // namespace

Options::Options(std::string_view preset) {
  StageOptions().Bind(list_);
  for (const std::string_view setting : PresetSettings(preset)) Set(setting);
}

Options& Options::Set(std::string_view name, const OptionValue& value) {
  const auto option = std::ranges::find(list_, name, &OptionInfo::name);
  if (option == list_.end()) FailUnknown(name, *this);
  const OptionValue previous = std::exchange(option->value, ParseOption(*option, ToText(value)));
  displaced_.erase(option->name);
  if (name == kCoderName && option->value != previous) ResetCoder();
  return *this;
}

void Options::ResetCoder() {
  std::erase_if(list_, [](const OptionInfo& option) {
    return StageOf(option.name) == "coder" && option.name != kCoderName;
  });
  const CoderEntry& coder = FindCoder(ToText(Get(kCoderName)));
  std::vector<OptionInfo> own;
  coder.declare(own);
  list_.insert(std::ranges::find(list_, kCoderName, &OptionInfo::name) + 1, own.begin(), own.end());
  for (const auto& [name, value] : std::exchange(displaced_, {})) Set(name, value);
  for (const std::string_view setting : coder.defaults) {
    const std::string name(SplitSetting(setting).first);
    const OptionValue previous = Get(name);
    Set(setting);
    displaced_[name] = previous;
  }
}

Options& Options::Set(std::string_view assignment) {
  const auto [name, value] = SplitSetting(assignment);
  return Set(name, std::string(value));
}

Options& Options::SetJson(std::string_view json) {
  const OrderedJson root = ParseShallowJson(json);
  if (!root.is_object()) Fail<OptionError>("the options must be a JSON object");
  std::vector<std::pair<std::string, std::string>> settings;
  for (const auto& [key, value] : root.items()) {
    if (!value.is_object()) {
      settings.emplace_back(key == "coder" ? kCoderName : key, JsonToText(value));
      continue;
    }
    for (const auto& [name, inner] : value.items()) {
      settings.emplace_back(fmt::format("{}.{}", key, name), JsonToText(inner));
    }
  }
  std::stable_partition(settings.begin(), settings.end(),
                        [](const auto& setting) { return setting.first == kCoderName; });
  for (const auto& [name, text] : settings) Set(name, text);
  return *this;
}

Options& Options::SetFromFile(const std::filesystem::path& json_file) {
  try {
    return SetJson(ReadFile(json_file));
  } catch (const OptionError& error) {
    Fail<OptionError>("{}: {}", json_file.string(), error.what());
  }
}

const OptionValue& Options::Get(std::string_view name) const {
  const auto option = std::ranges::find(list_, name, &OptionInfo::name);
  if (option == list_.end()) FailUnknown(name, *this);
  return option->value;
}

std::string Options::ToJson() const {
  OrderedJson root;
  for (const OptionInfo& option : list_) {
    const std::string stage(StageOf(option.name));
    OrderedJson& slot = root[stage][option.name.substr(stage.size() + 1)];
    std::visit([&](const auto& value) { slot = value; }, option.value);
    if (option.whole && slot.is_array()) slot = slot.get<std::vector<int>>();
  }
  return root.dump();
}

}  // namespace patchlex
