#include "tables.h"

#include <csv.h>
#include <fmt/format.h>

namespace patchlex::cli {

std::string Printable(std::string_view text, bool keeps_newlines) {
  std::string printable;
  unsigned char previous = 0;
  for (const unsigned char byte : text) {
    const bool is_c1 = previous == 0xC2 && byte >= 0x80 && byte < 0xA0;  // U+0080 to U+009F.
    if (is_c1) printable.pop_back();
    if (is_c1 || byte == 0x7F || (byte < ' ' && !(byte == '\n' && keeps_newlines))) {
      printable += fmt::format("\\x{:02x}", byte);
    } else {
      printable += static_cast<char>(byte);
    }
    previous = byte;
  }
  return printable;
}

std::string Table(const std::vector<Row>& rows, std::string_view alignment) {
  const auto width = [](const std::string& cell) {
    return std::ranges::count_if(Printable(cell), [](char byte) { return (byte & 0xC0) != 0x80; });
  };
  std::vector<std::ptrdiff_t> widths(alignment.size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], width(row[i]));
  }
  std::string text;
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width(row[i]), ' ');
      line +=
          (alignment[i] == '<' ? Printable(row[i]) + padding : padding + Printable(row[i])) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string CsvText(std::string_view text) {
  const bool is_number = text.find_first_not_of("0123456789.", 1) == std::string_view::npos &&
                         text.find_first_of("+-") == 0;
  const bool is_formula = text.find_first_of("=+-@\t\r") == 0 && !is_number;
  const std::string field = (is_formula ? "'" : "") + std::string(text);
  std::string quoted(2 * field.size() + 2, '\0');
  quoted.resize(csv_write(quoted.data(), quoted.size(), field.data(), field.size()));
  return quoted;
}

std::string CsvLine(const Row& fields) { return fmt::format("{}\n", fmt::join(fields, ",")); }

std::string JsonLine(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string Percent(double share) { return fmt::format("{:.2f}%", 100 * share); }

std::string Percent(const Estimate& estimate) {
  return fmt::format("{} (95% interval: {:.1f} to {:.1f})", Percent(estimate.value),
                     100 * estimate.low, 100 * estimate.high);
}

Json EstimateJson(const std::optional<Estimate>& estimate) {
  if (!estimate) return {{"balanced_accuracy", nullptr}, {"interval", nullptr}};
  return {{"balanced_accuracy", estimate->value}, {"interval", {estimate->low, estimate->high}}};
}

Json FindingsJson(const Screened& screened) {
  Json json = {{"unreadable", screened.unreadable.size()}, {"duplicates", Json::array()}};
  for (const std::vector<int>& set : screened.duplicates) {
    Json& paths = json["duplicates"].emplace_back();
    for (const int item : set) paths.push_back(PathOf(screened.dataset.inputs[item]));
  }
  return json;
}

}  // namespace patchlex::cli
