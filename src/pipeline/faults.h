// Bad inputs, by name.

#pragma once

#include <exception>
#include <functional>
#include <string>
#include <vector>

#include "patchlex/input.h"

namespace patchlex {

// `item` numbers an input that has no path; −1 is for an input that stands alone.
std::string NameOf(const Input& input, int item);

// Runs `work` on one input, and returns the input's fault, if any, with its name in the message.
std::exception_ptr CatchNamed(const Input& input, int item, const std::function<void()>& work);

inline void ThrowIf(const std::exception_ptr& error) {
  if (error) std::rethrow_exception(error);
}

// Of the errors that are not null.
std::vector<std::string> MessagesOf(const std::vector<std::exception_ptr>& errors);

// Throws one error that lists them all, under `advice`.
void ThrowIfAny(const std::vector<std::exception_ptr>& errors, std::string_view advice = "");

}  // namespace patchlex
