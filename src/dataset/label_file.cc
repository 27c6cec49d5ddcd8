#include "dataset/label_file.h"

#include <csv.h>

#include <array>
#include <optional>

#include "core/fail.h"
#include "core/files.h"
#include "core/numeric.h"
#include "core/text.h"
#include "image/image.h"

namespace patchlex {
namespace {

namespace fs = std::filesystem;

using Row = std::vector<std::string>;

constexpr std::array<std::string_view, 7> kLabelHeaders = {
    "label", "labels", "class", "category", "class name", "class_name", "target"};

// Rows without any text are dropped.
std::vector<Row> ParseCsv(std::string_view text, char separator) {
  std::vector<Row> rows(1);
  const auto on_field = [](void* field, std::size_t size, void* state) {
    static_cast<std::vector<Row>*>(state)->back().emplace_back(
        Trim({static_cast<char*>(field), size}));
  };
  const auto on_row = [](int /*end*/, void* state) {
    static_cast<std::vector<Row>*>(state)->emplace_back();
  };
  csv_parser parser;
  csv_init(&parser, 0);
  csv_set_delim(&parser, separator);
  csv_parse(&parser, text.data(), text.size(), on_field, on_row, &rows);
  csv_fini(&parser, on_field, on_row, &rows);
  csv_free(&parser);
  std::erase_if(rows, [](const Row& row) { return std::ranges::all_of(row, &std::string::empty); });
  return rows;
}

struct Table {
  Row header;
  std::vector<Row> rows;
  int path_column;
};

bool IsLabelHeader(const std::string& field) {
  return std::ranges::count(kLabelHeaders, Lowercase(field)) > 0;
}

// The table starts under a header that names the labels. Failing that, it starts at the first
// image's name, or at the rows just above that which repeat one of the table's labels.
Table TableAround(const std::vector<Row>& rows, int first, int path_column) {
  const auto header = std::find_if(rows.rend() - first, rows.rend(), [](const Row& row) {
    return row.size() > 1 && std::ranges::any_of(row, IsLabelHeader);
  });
  const auto repeats_a_field = [&](const Row& row) {
    return std::any_of(rows.begin() + first, rows.end(), [&](const Row& other) {
      for (int i = 0; i < std::min(Size(row), Size(other)); ++i) {
        if (!row[i].empty() && row[i] == other[i]) return true;
      }
      return false;
    });
  };
  if (header != rows.rend()) first = static_cast<int>(rows.rend() - header);
  while (header == rows.rend() && first > 0 && repeats_a_field(rows[first - 1])) --first;
  return {first == 0 ? Row() : rows[first - 1], {rows.begin() + first, rows.end()}, path_column};
}

// The separator is the one that gives the most rows of several fields, from an image's name on.
std::optional<Table> FindTable(std::string_view text) {
  std::optional<Table> best;
  std::ptrdiff_t most = 0;
  for (const char separator : {',', ';', '\t'}) {
    const std::vector<Row> rows = ParseCsv(text, separator);
    for (auto row = rows.begin(); row != rows.end(); ++row) {
      const auto path =
          std::ranges::find_if(*row, [](const std::string& s) { return HasImageExtension(s); });
      if (path == row->end()) continue;
      const auto count = std::count_if(row, rows.end(), [](const Row& r) { return r.size() > 1; });
      if (count > most) {
        most = count;
        best = TableAround(rows, static_cast<int>(row - rows.begin()),
                           static_cast<int>(path - row->begin()));
      }
      break;
    }
  }
  return best;
}

// An open quote swallows the rows after it. A note may span lines, but not lines with images.
void CheckQuotesAreClosed(const Table& table, const fs::path& file) {
  for (const Row& row : table.rows) {
    for (const std::string& field : row) {
      const std::size_t line_end = field.find_first_of("\r\n");
      if (line_end != std::string::npos && FindTable(std::string_view(field).substr(line_end))) {
        Fail<DataError>("{}: the quote before '{}' is never closed", file.string(),
                        field.substr(0, line_end));
      }
    }
  }
}

int FindLabelColumn(const Table& table, const fs::path& file) {
  std::vector<int> named;
  for (int i = 0; i < Size(table.header); ++i) {
    if (Lowercase(table.header[i]) == "group") {
      Fail<DataError>(
          "{} has a group column, but splits cannot keep groups whole: remove it to "
          "split by image",
          file.string());
    }
    if (IsLabelHeader(table.header[i])) named.push_back(i);
  }
  if (named.size() == 1) return named[0];

  std::vector<int> filled;
  for (const Row& row : table.rows) {
    for (int i = 0; i < Size(row); ++i) {
      if (i != table.path_column && !row[i].empty() && std::ranges::count(filled, i) == 0)
        filled.push_back(i);
    }
  }
  if (filled.size() != 1) {
    Fail<DataError>("{}: cannot tell which column holds the labels: head that one alone 'label'",
                    file.string());
  }
  return filled[0];
}

}  // namespace

ImagesByClass ReadLabelFile(const fs::path& path) {
  const std::string bytes = ReadFile(path);
  std::string_view text = bytes;
  if (!IsUtf8(text)) {
    Fail<DataError>("{} is neither a folder nor UTF-8 text: save a label file as 'CSV UTF-8'",
                    path.string());
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::optional<Table> table = FindTable(text);
  if (!table) Fail<DataError>("{} has no row with an image's path and a label", path.string());
  CheckQuotesAreClosed(*table, path);
  const int label_column = FindLabelColumn(*table, path);

  ImagesByClass classes;
  std::map<fs::path, std::string> label_of;
  std::map<std::string, std::string> spellings;
  for (Row& row : table->rows) {
    row.resize(std::max({Size(row), table->path_column + 1, label_column + 1}));
    std::string& name = row[table->path_column];
    const std::string& label = row[label_column];
    if (name.empty() || label.empty()) {
      Fail<DataError>("{}: the row of '{}' has no {}", path.string(), name + label,
                      name.empty() ? "path" : "label");
    }
    if (const std::string& first = spellings.emplace(Lowercase(label), label).first->second;
        first != label) {
      Fail<DataError>("{}: the labels '{}' and '{}' differ only in case: spell them alike",
                      path.string(), first, label);
    }
    std::ranges::replace(name, '\\', '/');
    const fs::path image = path.parent_path() / fs::path(name).lexically_normal();
    const auto [known, is_new] = label_of.emplace(image, label);
    if (known->second != label) {
      Fail<DataError>("{}: {} is labelled both '{}' and '{}'", path.string(), name, known->second,
                      label);
    }
    if (is_new) classes[label].push_back(image);
  }
  return classes;
}

}  // namespace patchlex
