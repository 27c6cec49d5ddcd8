#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace patchlex {

inline std::string_view Trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

// ASCII only, whatever the locale.
inline std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

// Valid UTF-8 without NUL bytes.
bool IsUtf8(std::string_view text);

// What names share that differ only in case, spacing or Unicode composition, in any script.
std::string FoldName(std::string_view name);

// The trimmed parts between separators; none if the text is empty.
inline std::vector<std::string_view> SplitText(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0; !text.empty() && start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.push_back(Trim(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

}  // namespace patchlex
