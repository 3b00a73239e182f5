// Reads tables of numbers however a spreadsheet, a logger or a person wrote them.
#pragma once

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
  // Throws InputError when the bytes are not text or a quote is never closed.
  CsvFile(std::string_view bytes, const std::string& name);

  // Titles, headers and comments too, but no blank rows.
  const std::vector<CsvRow>& rows() const { return rows_; }

  // Throws InputError, with only the reason, when the cell is no finite number or is ambiguous.
  double number(std::string_view cell) const;

 private:
  void find_decimal_mark();

  char separator_ = ',';
  std::vector<CsvRow> rows_;
  // Whether some number has a mark that cannot be a thousands separator.
  bool has_decimal_point_ = false;
  bool has_decimal_comma_ = false;
};

// With either decimal mark, so as to tell data from titles.
bool looks_like_number(std::string_view cell);

// Whether a row starts with "#", and not with a spreadsheet's error such as #DIV/0! or #N/A.
bool is_comment(const CsvRow& row);

// A header cell in the spelling of our keys: "Time (s)" and "# time_s" are "time_s".
std::string column_name(std::string_view cell);

}  // namespace switchback
