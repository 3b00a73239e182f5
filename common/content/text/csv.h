// Reads tables of numbers however a spreadsheet, a logger or a person wrote them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

namespace switchback {

struct CsvRow {
  int line = 0;
  std::vector<std::string> cells;  // unquoted and trimmed, up to the last that is not empty
};

class CsvFile {
 public:
  // Finds the encoding, the separator (comma, semicolon, tab, bar or spaces) and the decimal mark.
  // Throws InputError when the bytes are not text, a quote is never closed or a limit is passed.
  CsvFile(std::string_view bytes, const std::string& name);

  // Titles, headers and comments too, but no blank rows. A row is split anew for each call, since
  // all of them together would take up to forty times the memory of their text.
  std::size_t row_count() const { return starts_.size(); }
  CsvRow row(std::size_t index) const;

  // Throws InputError, with only the reason, when the cell is no finite number or is ambiguous.
  double number(std::string_view cell) const;

 private:
  struct RowStart {
    std::uint32_t offset = 0;  // in the text
    int line = 0;
  };

  void note_decimal_marks(const CsvRow& row);

  std::string text_;
  char separator_;
  std::deque<RowStart> starts_;
  // Whether some number has a mark that cannot be a thousands separator.
  bool has_decimal_point_ = false;
  bool has_decimal_comma_ = false;
};

// With either decimal mark, so as to tell data from titles.
bool looks_like_number(std::string_view cell);

// Whether a row starts with "#", and not with a spreadsheet's error such as #DIV/0! or #N/A.
bool is_comment(const CsvRow& row);

// Whether a row under a header has units, such as "s", "[%]" and "0..1", and no values.
bool is_row_of_units(const CsvRow& row);
// A header cell in the spelling of our keys: "Time (s)" and "# time_s" are "time_s".
std::string column_name(std::string_view cell);

}  // namespace switchback
