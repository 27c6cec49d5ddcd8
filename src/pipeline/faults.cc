#include "pipeline/faults.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/fail.h"

namespace patchlex {

std::string NameOf(const Input& input, int item) {
  if (const auto* path = std::get_if<std::filesystem::path>(&input)) return path->string();
  return item < 0 ? "the input" : fmt::format("input {}", item);
}

std::exception_ptr CatchNamed(const Input& input, int item, const std::function<void()>& work) {
  try {
    work();
    return nullptr;
  } catch (const FileError&) {
    return std::current_exception();  // Already named.
  } catch (const DataError& error) {
    return std::make_exception_ptr(
        DataError(fmt::format("{}: {}", NameOf(input, item), error.what())));
  }
}

std::vector<std::string> MessagesOf(const std::vector<std::exception_ptr>& errors) {
  std::vector<std::string> messages;
  for (const std::exception_ptr& pointer : errors) {
    try {
      ThrowIf(pointer);
    } catch (const Error& error) {
      messages.emplace_back(error.what());
    }
  }
  return messages;
}

void ThrowIfAny(const std::vector<std::exception_ptr>& errors, std::string_view advice) {
  const std::vector<std::string> messages = MessagesOf(errors);
  if (messages.empty()) return;
  const std::string text = fmt::format("{} of the inputs cannot be used{}:\n  {}", messages.size(),
                                       advice, fmt::join(messages, "\n  "));
  try {
    ThrowIf(*std::ranges::find_if(errors, [](const auto& error) { return error != nullptr; }));
  } catch (const FileError&) {
    throw FileError(text);
  } catch (const DataError&) {
    throw DataError(text);
  }
}

}  // namespace patchlex
