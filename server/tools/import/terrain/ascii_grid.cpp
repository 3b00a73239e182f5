#include "server/tools/import/terrain/ascii_grid.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "common/content/text/csv.h"
#include "common/content/text/text_file.h"
#include "common/core/error.h"

namespace switchback::importer {
namespace {

bool is_value(std::string_view word) {
  if (looks_like_number(word)) return true;
  const std::string lower = lower_case(word);
  return lower == "nan" || lower == "-nan" || word == "null";
}

}  // namespace

void check_ascii_grid(std::istream& text, const std::string& file, int columns, int rows) {
  constexpr std::string_view kSpaces = " \t\n\x1a";
  std::int64_t count = 0;
  int line_number = 0;
  for (std::string lines; std::getline(text, lines);) {
    if (!lines.ends_with('\r')) lines += '\r';
    // Classic Mac OS ends a line with a carriage return alone.
    for (std::string_view rest = lines; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\r'));
      rest.remove_prefix(line.size() + 1);
      ++line_number;
      for (std::size_t from = line.find_first_not_of(kSpaces); from != std::string_view::npos;) {
        const std::size_t to = std::min(line.find_first_of(kSpaces, from), line.size());
        const std::string_view word = line.substr(from, to - from);
        if (!is_value(word)) {
          if (count == 0 && word.find_first_of("0123456789") == std::string_view::npos) break;
          throw InputError(
              fmt::format("{}:{}: {} is not a number", file, line_number, in_quotes(word)));
        }
        ++count;
        from = line.find_first_not_of(kSpaces, to);
      }
    }
  }
  if (const std::int64_t needed = std::int64_t{columns} * rows; count != needed) {
    throw InputError(fmt::format("{}: has {} values, but {} by {} samples need {}", file, count,
                                 columns, rows, needed));
  }
}

}  // namespace switchback::importer
