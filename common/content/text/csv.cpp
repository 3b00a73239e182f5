#include "common/content/text/csv.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <utility>

#include "common/content/text/text_file.h"
#include "common/core/assert.h"
#include "common/core/error.h"
#include "common/core/text.h"
#include "common/text/text_decoder.h"

namespace switchback {
namespace {

// What is read from a cell takes more memory than its text, so a limit on bytes is not enough.
constexpr std::size_t kMaxCsvCells = 5'000'000;
constexpr std::size_t kMaxCsvRowBytes = std::size_t{256} << 10;

std::optional<double> parse_cell(std::string_view cell) {
  constexpr std::string_view kMinusSign = "−";
  std::string text(cell);
  if (text.starts_with(kMinusSign)) text.replace(0, kMinusSign.size(), "-");
  if (text.starts_with('+') && !text.starts_with("+-")) text.erase(0, 1);
  std::ranges::replace(text, ',', '.');
  std::string_view digits = text;
  const bool is_percentage = digits.ends_with('%');
  if (is_percentage) digits = trimmed(digits.substr(0, digits.size() - 1));
  double value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (error != std::errc{} || end != digits.end() || !std::isfinite(value)) return std::nullopt;
  return is_percentage ? value / 100 : value;
}

// Whether a number could be an integer with `mark` between its thousands, like 12,500.
bool could_be_grouped(std::string_view cell, char mark) {
  cell.remove_prefix(std::min(cell.find_first_of("0123456789.,"), cell.size()));
  const std::size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell[0] != '0';
}

class RowSplitter {
 public:
  RowSplitter(std::string_view text, char separator, int line = 1)
      : rest_(text), separator_(separator), line_(line) {}

  bool done() const { return rest_.empty() || has_too_many_cells() || is_row_too_long(); }
  bool has_too_many_cells() const { return cells_ > kMaxCsvCells; }
  bool is_row_too_long() const { return row_size_ > kMaxCsvRowBytes; }
  std::size_t unread() const { return rest_.size(); }
  // The line of a quote that is never closed, or 0.
  int open_quote_line() const { return open_quote_line_; }

  CsvRow next_row() {
    CsvRow row{.line = line_};
    row_size_ = 0;
    for (char end = separator_; end != '\n'; end = next_char()) {
      std::string cell = next_cell();
      ++cells_;
      if (separator_ != ' ' || !cell.empty()) row.cells.push_back(std::move(cell));
    }
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    return row;
  }

 private:
  char next_char() {
    if (done()) return '\n';
    const char c = rest_.front();
    rest_.remove_prefix(1);
    ++row_size_;
    if (c == '\n') ++line_;
    return c;
  }

  std::string next_cell() {
    while (!done() && rest_.front() == ' ') next_char();
    std::string cell = rest_.starts_with('"') ? quoted_part() : "";
    while (!done() && rest_.front() != separator_ && rest_.front() != '\n') cell += next_char();
    return std::string(trimmed(cell));
  }

  std::string quoted_part() {
    const int first_line = line_;
    std::string text;
    next_char();
    while (!done()) {
      const char c = next_char();
      if (c == '"' && !rest_.starts_with('"')) return text;
      if (c == '"') next_char();
      text += c;
    }
    open_quote_line_ = first_line;
    return text;
  }

  std::string_view rest_;
  char separator_;
  std::size_t cells_ = 0;
  std::size_t row_size_ = 0;
  int line_;
  int open_quote_line_ = 0;
};

// The one that makes the most numbers of the file's start, or failing that the most cells. The
// comma comes late and so loses a tie, as in "0,5;1,5".
char find_separator(std::string_view text) {
  constexpr std::size_t kSampleBytes = 65536;
  return std::ranges::max(std::string_view("\t;|, "), {}, [&](char separator) {
    std::pair<std::ptrdiff_t, std::size_t> numbers_and_cells;
    for (RowSplitter splitter(text.substr(0, kSampleBytes), separator); !splitter.done();) {
      const CsvRow row = splitter.next_row();
      if (row.cells.size() < 2) continue;
      const std::ptrdiff_t numbers = std::ranges::count_if(row.cells, looks_like_number);
      // Any title has spaces, so they count only in a row of nothing but numbers.
      if (separator == ' ' && numbers < std::ssize(row.cells)) continue;
      numbers_and_cells.first += numbers;
      numbers_and_cells.second += row.cells.size();
    }
    return numbers_and_cells;
  });
}

}  // namespace

CsvFile::CsvFile(std::string_view bytes, const std::string& name)
    : text_(decode_text(bytes, name)), separator_(find_separator(text_)) {
  RowSplitter splitter(text_, separator_);
  int line = 1;
  while (!splitter.done()) {
    const auto offset = static_cast<std::uint32_t>(text_.size() - splitter.unread());
    const CsvRow next = splitter.next_row();
    line = next.line;
    if (!next.cells.empty()) starts_.push_back({offset, line});
    note_decimal_marks(next);
  }
  if (splitter.has_too_many_cells()) {
    throw InputError(
        fmt::format("{}: is over the limit of {} cells", printable(name), kMaxCsvCells));
  }
  if (splitter.open_quote_line() != 0) {
    throw InputError(fmt::format("{}:{}: a quote opens here and is never closed", printable(name),
                                 splitter.open_quote_line()));
  }
  if (splitter.is_row_too_long()) {
    throw InputError(fmt::format("{}:{}: the row is over the limit of {} KiB", printable(name),
                                 line, kMaxCsvRowBytes >> 10));
  }
}

CsvRow CsvFile::row(std::size_t index) const {
  const RowStart start = starts_.at(index);
  return RowSplitter(std::string_view(text_).substr(start.offset), separator_, start.line)
      .next_row();
}

void CsvFile::note_decimal_marks(const CsvRow& row) {
  for (const std::string& cell : row.cells) {
    const std::size_t at = cell.find_first_of(".,");
    if (at == std::string::npos || !looks_like_number(cell)) continue;
    if (could_be_grouped(cell, cell[at])) continue;
    (cell[at] == '.' ? has_decimal_point_ : has_decimal_comma_) = true;
  }
}

double CsvFile::number(std::string_view cell) const {
  const std::optional<double> value = parse_cell(cell);
  if (cell.empty()) throw InputError("is empty, and needs a number");
  if (!value) throw InputError(fmt::format("must be a number, not {}", in_quotes(cell)));
  const bool commas_are_decimal = !has_decimal_point_ && (has_decimal_comma_ || separator_ == ';');
  if ((could_be_grouped(cell, ',') && !commas_are_decimal) ||
      (could_be_grouped(cell, '.') && has_decimal_comma_)) {
    throw InputError(
        fmt::format("{} could be {} or {:.0f}; use one decimal mark throughout, and "
                    "no thousands separator",
                    in_quotes(cell), *value, 1000 * *value));
  }
  return *value;
}

bool looks_like_number(std::string_view cell) { return parse_cell(cell).has_value(); }

bool is_comment(const CsvRow& row) {
  SB_ASSERT(!row.cells.empty());
  const std::string& first = row.cells.front();
  if (!first.starts_with('#')) return false;
  const bool could_be_error = first.find_first_of(" 123456789") == std::string::npos &&
                              std::ranges::any_of(row.cells, looks_like_number) &&
                              !looks_like_number(first.substr(1));
  return !could_be_error;
}

bool is_row_of_units(const CsvRow& row) {
  // "1" is the unit of a plain number, and a mistyped value starts with a digit.
  const auto is_word = [](const std::string& cell) {
    return !cell.empty() && cell.find_first_of("0123456789#") != 0 && !looks_like_number(cell);
  };
  const auto is_value = [](const std::string& cell) {
    return cell != "1" && looks_like_number(cell);
  };
  return !row.cells.empty() && (row.cells[0].empty() || is_word(row.cells[0])) &&
         std::ranges::any_of(row.cells, is_word) && std::ranges::none_of(row.cells, is_value);
}

std::string column_name(std::string_view cell) {
  std::string name;
  for (const char c : lower_case(cell)) {
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
      name += c;
    } else if (!name.empty() && !name.ends_with('_')) {
      name += '_';
    }
  }
  if (name.ends_with('_')) name.pop_back();
  return name;
}

}  // namespace switchback
