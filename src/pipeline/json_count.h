#pragma once

#include <limits>
#include <nlohmann/json.hpp>

#include "core/fail.h"

namespace patchlex {

// The JSON library would cast any number to an int, which is undefined for a large one.
inline int CountOf(const nlohmann::json& number) {
  if (!number.is_number_unsigned() || number.get<std::uint64_t>() > std::numeric_limits<int>::max())
    Fail<DataError>("one of its counts is not a whole number in range");
  return number.get<int>();
}

}  // namespace patchlex
