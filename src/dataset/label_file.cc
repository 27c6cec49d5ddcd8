#include "dataset/label_file.h"

#include <csv.h>

#include <array>
#include <optional>
#include <set>

#include "core/fail.h"
#include "core/files.h"
#include "core/numeric.h"
#include "core/text.h"
#include "image/image.h"

namespace patchlex {
namespace {

namespace fs = std::filesystem;

using Row = std::vector<std::string>;

// As FoldName() spells them, with "_" and "-" dropped.
constexpr std::array<std::string_view, 6> kLabelHeaders = {"label",    "labels",    "class",
                                                           "category", "classname", "target"};
constexpr std::array<std::string_view, 16> kGroupHeaders = {
    "group", "patient", "subject", "participant", "donor", "animal",  "case",  "specimen",
    "slide", "plate",   "batch",   "lot",         "wafer", "session", "video", "site"};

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

std::string HeaderKey(const std::string& field) {
  std::string key = FoldName(field);
  std::erase_if(key, [](char c) { return c == '_' || c == '-'; });
  return key;
}

bool IsLabelHeader(const std::string& field) {
  return std::ranges::count(kLabelHeaders, HeaderKey(field)) > 0;
}

bool IsGroupHeader(const std::string& field) {
  return std::ranges::any_of(kGroupHeaders, [key = HeaderKey(field)](std::string_view word) {
    return key.starts_with(word);  // As in "Patient No".
  });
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

struct Columns {
  int label;
  std::optional<int> group;
};

// By their headers. Under no header, they follow the path: the label, and then the group.
Columns FindColumns(const Table& table, const fs::path& file) {
  const auto headed = [&](const auto& matches) {
    std::vector<int> columns = Iota(Size(table.header));
    std::erase_if(columns,
                  [&](int i) { return i == table.path_column || !matches(table.header[i]); });
    return columns;
  };
  std::vector<int> groups = headed([](const std::string& s) { return HeaderKey(s) == "group"; });
  if (groups.empty()) groups = headed(IsGroupHeader);

  std::vector<int> labels = headed(IsLabelHeader);
  if (labels.empty()) {
    std::set<int> filled;
    for (const Row& row : table.rows) {
      for (int i = 0; i < Size(row); ++i) {
        if (i != table.path_column && !row[i].empty()) filled.insert(i);
      }
    }
    if (Size(table.header) < 2 && filled == std::set{1, 2}) return {1, 2};
    for (const int group : groups) filled.erase(group);
    labels.assign(filled.begin(), filled.end());
  }
  if (labels.size() != 1 || groups.size() > 1) {
    Fail<DataError>("{0}: cannot tell which column holds the {1}s: head that one alone '{1}'",
                    file.string(), labels.size() != 1 ? "label" : "group");
  }
  return {labels[0], groups.empty() ? std::nullopt : std::optional(groups[0])};
}

void ReportColumns(const Table& table, const Columns& columns, const fs::path& file,
                   std::vector<std::string>& remarks) {
  if (columns.group) {
    remarks.push_back(fmt::format("{}: column {} holds the groups, which no split parts",
                                  file.string(), *columns.group + 1));
    return;
  }
  for (int i = 0; Size(table.header) > 2 && i < Size(table.header); ++i) {
    if (i == table.path_column || i == columns.label || table.header[i].empty()) continue;
    remarks.push_back(fmt::format(
        "{}: the column '{}' is not used; if splits must keep its images together, head it 'group'",
        file.string(), table.header[i]));
  }
}

}  // namespace

ImagesByClass ReadLabelFile(const fs::path& path, std::vector<std::string>& remarks) {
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
  const Columns columns = FindColumns(*table, path);
  ReportColumns(*table, columns, path, remarks);

  ImagesByClass classes;
  std::map<fs::path, std::pair<std::string, std::string>> seen;
  for (Row& row : table->rows) {
    row.resize(1 + std::max({table->path_column, columns.label, columns.group.value_or(0)}));
    std::string& name = row[table->path_column];
    const std::string& label = row[columns.label];
    const std::string group = columns.group ? FoldName(row[*columns.group]) : "";
    if (name.empty() || label.empty()) {
      Fail<DataError>("{}: the row of '{}' has no {}", path.string(), name + label,
                      name.empty() ? "path" : "label");
    }
    std::ranges::replace(name, '\\', '/');
    const fs::path image = path.parent_path() / fs::path(name).lexically_normal();
    const auto [earlier, is_new] = seen.try_emplace(image, label, group);
    const auto& [earlier_label, earlier_group] = earlier->second;
    if (earlier_label != label) {
      Fail<DataError>("{}: {} is labelled both '{}' and '{}'", path.string(), name, earlier_label,
                      label);
    }
    if (earlier_group != group) Fail<DataError>("{}: {} is in two groups", path.string(), name);
    if (is_new) classes[label].push_back({image, group});
  }
  return classes;
}

}  // namespace patchlex
