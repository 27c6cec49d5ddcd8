// Text for terminals, spreadsheets and programs. Users' names stay text in all three.

#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "patchlex/score.h"
#include "patchlex/screening.h"

namespace patchlex::cli {

using Json = nlohmann::ordered_json;
using Row = std::vector<std::string>;

// With control characters spelt out, so that a name cannot steer the terminal.
std::string Printable(std::string_view text, bool keeps_newlines = false);

// Columns aligned by `alignment`, which has '<' or '>' for each.
std::string Table(const std::vector<Row>& rows, std::string_view alignment);

// A field of text, marked so that a spreadsheet does not take it for a formula.
std::string CsvText(std::string_view text);

// The fields are numbers, or come from CsvText().
std::string CsvLine(const Row& fields);

// Bytes that are not UTF-8 become U+FFFD.
std::string JsonLine(const Json& value);

inline std::string PathOf(const Input& input) {
  return std::get<std::filesystem::path>(input).string();
}

inline Json OrNull(const std::optional<double>& value) { return value ? Json(*value) : Json(); }

std::string Percent(double share);

// With its interval.
std::string Percent(const Estimate& estimate);

Json EstimateJson(const std::optional<Estimate>& estimate);

// What screening found, with the items' paths.
Json FindingsJson(const Screened& screened);

}  // namespace patchlex::cli
