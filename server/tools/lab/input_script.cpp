#include "server/tools/lab/input_script.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/content/text/csv.h"
#include "common/content/text/file_formats.h"
#include "common/content/text/file_report.h"
#include "common/content/text/suggestion.h"
#include "common/content/text/text_file.h"
#include "common/core/error.h"
#include "common/platform/log.h"

namespace switchback {
namespace {

constexpr std::size_t kMaxInputsBytes = 32 * kMebibyte;
constexpr std::size_t kMaxColumns = 256;
constexpr std::size_t kMaxInputRows = 2'000'000;
constexpr std::string_view kTimeColumn = "time_s";
constexpr std::array<std::string_view, 3> kCommentColumns{"note", "notes", "comment"};

// Visits the field list of Input, so that every control is a column.
template <class Visit>
void for_each_control(Input& input, const Visit& visit) {
  const auto archive = [&](const auto&... fields) { (visit(fields), ...); };
  input.serialize(archive);
}

std::vector<std::string_view> known_columns() {
  std::vector<std::string_view> names{kTimeColumn};
  Input any_input;
  for_each_control(any_input, [&](const auto& control) { names.emplace_back(control.name); });
  return names;
}

// Whatever stands above it is a title.
std::size_t find_header(const CsvFile& csv, const std::string& file) {
  for (std::size_t i = 0; i < csv.row_count(); ++i) {
    if (std::ranges::count(csv.row(i).cells, kTimeColumn, column_name) > 0) return i;
  }
  throw InputError(
      fmt::format("{}: needs a header row with the column time_s, such as "
                  "\"time_s,throttle,steer\"",
                  printable(file)));
}

// Whether each column has a number in any row from `first` on.
std::array<bool, kMaxColumns> find_numeric_columns(const CsvFile& csv, std::size_t first) {
  std::array<bool, kMaxColumns> numeric{};
  for (std::size_t i = first; i < csv.row_count(); ++i) {
    const CsvRow row = csv.row(i);
    for (std::size_t column = 0; column < std::min(row.cells.size(), kMaxColumns); ++column) {
      numeric[column] = numeric[column] || looks_like_number(row.cells[column]);
    }
  }
  return numeric;
}

// The name of each column, or "" for one of remarks.
std::vector<std::string> read_header(const CsvFile& csv, std::size_t index, FileReport& report) {
  const CsvRow header = csv.row(index);
  const std::array<bool, kMaxColumns> numeric = find_numeric_columns(csv, index);
  const std::vector<std::string_view> known = known_columns();
  std::vector<std::string> names;
  for (const std::string& cell : header.cells) {
    std::string name = column_name(cell);
    if (cell.empty() || report.full() || std::ranges::count(kCommentColumns, name) > 0 ||
        (!closest_name(name, known) && !numeric[names.size()])) {
      name.clear();
    } else if (std::ranges::count(known, name) == 0) {
      report.add(header.line, in_quotes(cell), "unknown column; " + suggest_choice(name, known));
      name.clear();
    } else if (std::ranges::count(names, name) > 0) {
      report.add(header.line, name, "two columns have this name");
    }
    names.push_back(name);
  }
  return names;
}

bool read_switch(std::string_view cell, const CsvFile& csv) {
  const std::string word = lower_case(cell);
  if (word == "true" || word == "false") return word == "true";
  const double value = csv.number(cell);
  if (value != 0 && value != 1) throw InputError(fmt::format("must be 0 or 1, not {}", value));
  return value == 1;
}

void read_control(std::string_view cell, const CsvFile& csv, const Field<float>& axis) {
  const double value = csv.number(cell);
  if (value < axis.rule.min || value > axis.rule.max) {
    throw InputError(
        fmt::format("must be from {} to {}, not {}", axis.rule.min, axis.rule.max, value));
  }
  axis.value = static_cast<float>(value);
}

void read_control(std::string_view cell, const CsvFile& csv, const Field<bool>& lever) {
  lever.value = read_switch(cell, csv);
}

void read_control(std::string_view cell, const CsvFile& csv, const Field<Presses>& button) {
  if (!cell.empty() && read_switch(cell, csv)) ++button.value;
}

// Reads one cell into `time` or `input`, which hold the row before.
void read_cell(std::string_view column, std::string_view cell, const CsvFile& csv, double& time,
               Input& input) {
  if (column == kTimeColumn) {
    const double earliest = time;
    time = csv.number(cell);
    if (time < 0) throw InputError(fmt::format("must be 0 or more, not {}", time));
    if (time < earliest) throw InputError(fmt::format("goes back from {} to {}", earliest, time));
  }
  for_each_control(input, [&](const auto& control) {
    if (column == control.name) read_control(cell, csv, control);
  });
}

}  // namespace

InputScript::InputScript(std::string_view bytes, const std::string& file) {
  const CsvFile csv(bytes, file);
  FileReport report(file);
  const std::size_t header_index = find_header(csv, file);
  const CsvRow header = csv.row(header_index);
  if (header.cells.size() > kMaxColumns) {
    report.add(header.line, "", fmt::format("has over {} columns", kMaxColumns));
    report.throw_if_any();
  }
  const std::size_t row_count = csv.row_count() - header_index - 1;
  if (row_count > kMaxInputRows) {
    throw InputError(
        fmt::format("{}: is over the limit of {} rows", printable(file), kMaxInputRows));
  }
  const std::vector<std::string> columns = read_header(csv, header_index, report);
  times_.reserve(row_count);
  inputs_.reserve(row_count);
  double time = 0;
  Input input;
  for (std::size_t index = header_index + 1; index < csv.row_count() && !report.full(); ++index) {
    const CsvRow row = csv.row(index);
    if (is_comment(row) || row.cells == header.cells) continue;
    if (index == header_index + 1 && is_row_of_units(row)) continue;
    if (row.cells.size() > columns.size()) {
      report.add(row.line, "",
                 fmt::format("has {} cells and the header has {}; decimal commas need semicolons "
                             "between the cells",
                             row.cells.size(), columns.size()));
      continue;
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
      try {
        read_cell(columns[i], i < row.cells.size() ? row.cells[i] : "", csv, time, input);
      } catch (const InputError& error) {
        report.add(row.line, columns[i], error.what());
      }
    }
    times_.push_back(time);
    inputs_.push_back(input);
  }
  report.throw_if_any();
}

Input InputScript::at(double time) const {
  constexpr double kRounding = 1e-6;  // so that 0.016667 is the time of the tick at 1/60 s
  const auto rows_so_far = std::ranges::upper_bound(times_, time + kRounding) - times_.begin();
  return rows_so_far == 0 ? Input{} : inputs_[static_cast<std::size_t>(rows_so_far - 1)];
}

InputScript load_input_script(const std::string& path) {
  refuse_other_formats(path, FileRole::kTable);
  return {read_file(path, kMaxInputsBytes), path};
}

}  // namespace switchback
