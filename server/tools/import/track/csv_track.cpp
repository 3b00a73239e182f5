// Reads a track's center line from a table.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <utility>

#include "common/content/text/csv.h"
#include "common/content/text/file_report.h"
#include "common/content/text/text_file.h"
#include "common/core/box.h"
#include "common/core/error.h"
#include "server/tools/import/track/columns.h"
#include "server/tools/import/track/track_file.h"
#include "server/tools/import/units.h"

namespace switchback::importer {
namespace {

struct TrackTable {
  std::optional<Columns> header;
  std::vector<std::uint32_t> rows;  // of the file
  std::vector<int> skipped_lines;   // titles and notes
  // By its header, or a typical row of nothing but numbers. Messages quote no other file.
  bool is_track = false;
};

std::ptrdiff_t count_numbers(const CsvRow& row) {
  return std::ranges::count_if(row.cells, looks_like_number);
}

// The middle one of the rows that could be points.
std::optional<CsvRow> find_typical_row(const CsvFile& csv) {
  std::vector<std::uint32_t> rows;
  for (std::uint32_t index = 0; index < csv.row_count(); ++index) {
    const CsvRow row = csv.row(index);
    if (count_numbers(row) >= 2 && !is_comment(row)) rows.push_back(index);
  }
  return rows.empty() ? std::nullopt : std::optional(csv.row(rows[rows.size() / 2]));
}

// A title may mention x and y, but does not line up with the rows below it.
bool is_header(const CsvRow& row, const Columns& named, const CsvRow& typical) {
  const bool is_prose = std::ranges::any_of(
      row.cells, [](const std::string& cell) { return std::ranges::count(cell, ' ') >= 2; });
  return std::max(named.x->index, named.y->index) < typical.cells.size() &&
         !(is_prose && named.count < typical.cells.size());
}

// As "Monza, 1922, 2024" is. A first point with a typo in it has as many cells as the rest.
bool is_title(const CsvRow& row, const CsvRow& typical) {
  return row.cells.size() != typical.cells.size() && !looks_like_number(row.cells.front()) &&
         looks_like_number(typical.cells.front());
}

// As if each unit stood in its column's name.
void add_units(CsvRow header, const CsvRow& units, TrackTable& table) {
  if (header.cells.size() < units.cells.size()) return;
  for (std::size_t i = 0; i < units.cells.size(); ++i)
    header.cells[i] += " (" + units.cells[i] + ")";
  if (auto named = columns_named(header.cells)) table.header = std::move(named);
}

TrackTable find_table(const CsvFile& csv) {
  TrackTable table;
  const std::optional<CsvRow> typical = find_typical_row(csv);
  if (!typical) return table;
  std::optional<std::uint32_t> under_header;
  for (std::uint32_t index = 0; index < csv.row_count(); ++index) {
    const CsvRow row = csv.row(index);
    const bool has_begun = !table.rows.empty();
    const std::ptrdiff_t numbers = count_numbers(row);
    const bool could_begin =
        (table.header && numbers > 0) || (numbers >= 2 && 2 * numbers >= std::ssize(row.cells));
    if (index == under_header && is_row_of_units(row) && !columns_named(row.cells)) {
      if (!has_begun) add_units(csv.row(index - 1), row, table);
    } else if (auto named = numbers == 0 ? columns_named(row.cells) : std::nullopt;
               named && is_header(row, *named, *typical)) {
      // A header may come again, as where files were joined.
      if (!has_begun) table.header = std::move(named);
      under_header = index + 1;
    } else if (is_comment(row)) {
      continue;
    } else if (has_begun || (could_begin && !is_title(row, *typical))) {
      table.rows.push_back(index);
    } else {
      table.skipped_lines.push_back(row.line);
    }
  }
  while (!table.rows.empty() && count_numbers(csv.row(table.rows.back())) == 0) {
    table.skipped_lines.push_back(csv.row(table.rows.back()).line);
    table.rows.pop_back();
  }
  table.is_track = table.header || count_numbers(*typical) == std::ssize(typical->cells);
  return table;
}

template <class Test>
bool holds_for_column(const CsvFile& csv, const TrackTable& table, std::size_t index,
                      const Test& test) {
  return std::ranges::all_of(table.rows, [&](std::uint32_t number) {
    const CsvRow row = csv.row(number);
    try {
      return index < row.cells.size() && test(csv.number(row.cells[index]));
    } catch (const InputError&) {
      return true;  // it is reported later, with its line
    }
  });
}

// The names that the columns of a table with no header most likely have.
std::string guess_header(const CsvFile& csv, const TrackTable& table) {
  std::size_t count = csv.row(table.rows.front()).cells.size();
  std::optional<double> last;
  const auto counts_up = [&](double value) {
    return std::exchange(last, value).value_or(value - 1) == value - 1;
  };
  // A straight along x counts up too, and has two or four columns.
  const bool is_numbered = (count == 3 || count > 4) && holds_for_column(csv, table, 0, counts_up);
  if (is_numbered) --count;
  std::string header = is_numbered ? "number,x,y" : "x,y";
  if (count > 3) return header + ",right,left";
  if (count < 3) return header;
  const auto is_width = [](double value) { return value >= 2 && value <= 40; };
  return header + (holds_for_column(csv, table, is_numbered ? 3 : 2, is_width) ? ",width" : ",z");
}

Columns choose_columns(const CsvFile& csv, const TrackTable& table,
                       const std::optional<std::string>& header, ImportJob& job) {
  std::optional<Columns> columns = header ? columns_named({*header}) : table.header;
  if (header && !columns) {
    throw InputError("--columns: must name x and y, or lon and lat, such as x,y,right,left");
  }
  if (!columns) {
    const std::string guess = guess_header(csv, table);
    job.assume(fmt::format("the columns are {}, as no header names them (--columns)", guess));
    columns = columns_named({guess});
  }
  for (const std::string& name : columns->ignored) {
    job.assume(fmt::format("the column {} is not needed", in_quotes(name)));
  }
  if (columns->right.has_value() != columns->left.has_value() && !columns->width) {
    job.assume("the road is as wide on the side that has no column");
  }
  return *columns;
}

bool means_no_value(std::string_view cell) {
  constexpr std::array kWords{"", "-", "nan", "na", "n/a", "#n/a", "null", "none"};
  return std::ranges::count(kWords, lower_case(cell)) > 0;
}

TrackPoint read_point(const CsvFile& csv, const CsvRow& row, const Columns& columns, bool may_quote,
                      FileReport& report) {
  const auto read = [&](const Column& column, double min, double max) {
    std::string reason;
    try {
      const double value =
          csv.number(column.index < row.cells.size() ? row.cells[column.index] : "");
      if (value >= min && value <= max) return value * (column.unit != 0 ? column.unit : 1);
      reason = fmt::format("must be from {:g} to {:g}, not {}", min, max, value);
    } catch (const InputError& error) {
      reason = error.what();
    }
    if (!may_quote) reason = fmt::format("must be a number from {:g} to {:g}", min, max);
    report.add(row.line, column.name, reason);
    return 0.0;
  };
  constexpr double kMaxMeters = 1e10;
  const Vec2 limit = columns.in_degrees ? Vec2{360, 90} : Vec2{kMaxMeters, kMaxMeters};
  TrackPoint point{{read(*columns.x, -limit.x, limit.x), read(*columns.y, -limit.y, limit.y)}};
  // A logger leaves a height out now and then.
  const auto read_or_nan = [&](const std::optional<Column>& column, double most) {
    const bool is_given =
        column && column->index < row.cells.size() && !means_no_value(row.cells[column->index]);
    return is_given ? read(*column, -most, most) : std::numeric_limits<double>::quiet_NaN();
  };
  point.height = read_or_nan(columns.z, kMaxMeters);
  point.banking = read_or_nan(columns.banking, 100);
  if (columns.has_edges()) {
    const Vec2 right{read(*columns.edges[3], -kMaxMeters, kMaxMeters),
                     read(*columns.edges[4], -kMaxMeters, kMaxMeters)};
    const double left_z = read_or_nan(columns.edges[2], kMaxMeters);
    const double right_z = read_or_nan(columns.edges[5], kMaxMeters);
    const double width = length(point.at - right);
    return {(point.at + right) * 0.5, width / 2, width / 2, (left_z + right_z) / 2,
            degrees(std::atan2(right_z - left_z, width))};
  }
  if (columns.right && columns.left) {
    point.right = read(*columns.right, 0, kMaxMeters);
    point.left = read(*columns.left, 0, kMaxMeters);
  } else if (columns.width) {
    point.right = point.left = read(*columns.width, 0, kMaxMeters) / 2;
  } else if (const auto& side = columns.right ? columns.right : columns.left) {
    point.right = point.left = read(*side, 0, kMaxMeters);
  }
  return point;
}

// Games have y up, and their z points south on a map.
void stand_upright(std::vector<TrackPoint>& points, ImportJob& job) {
  Box bounds;
  for (const TrackPoint& point : points)
    bounds = bounds.with(Vec3{point.at.x, point.at.y, point.height});
  const Vec3 half = bounds.half_size();
  if (half.z <= 3 * half.y || half.z <= 0.25 * half.x) return;
  job.assume("y is the height, as it varies far less than z (--columns)");
  if (std::ranges::any_of(points, [](const TrackPoint& point) { return std::isnan(point.height); }))
    job.refuse("has a row with no z, which is a place on the map, as y is the height (--columns)");
  for (TrackPoint& point : points) point.at.y = -std::exchange(point.height, point.at.y);
}

// A third column with no name may as well be a distance or a speed.
void drop_unlikely_heights(std::vector<TrackPoint>& points, ImportJob& job) {
  constexpr double kMaxMeanGrade = 0.2;
  double run = 0;
  double rise = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    run += length(points[i].at - points[i - 1].at);
    rise += std::abs(points[i].height - points[i - 1].height);
  }
  if (!(rise > kMaxMeanGrade * run)) return;
  job.assume("the last column is not needed, as it changes too fast for a height (--columns)");
  for (TrackPoint& point : points) point.height = 0;
}

void convert_banking(const Column& column, std::vector<TrackPoint>& points, ImportJob& job) {
  constexpr double kMaxRadians = 0.8;
  if (column.unit != 0) return;
  const bool in_radians = std::ranges::none_of(
      points, [](const TrackPoint& point) { return std::abs(point.banking) > kMaxRadians; });
  job.assume(fmt::format("the column {} is in {}, as its name has no unit (--columns)",
                         in_quotes(column.name), in_radians ? "radians" : "degrees"));
  for (TrackPoint& point : points)
    point.banking = in_radians ? degrees(point.banking) : point.banking;
}

}  // namespace

TrackFile read_csv_track(std::string_view bytes, const std::optional<std::string>& header,
                         ImportJob& job) {
  const CsvFile csv(bytes, job.source());
  const TrackTable table = find_table(csv);
  if (table.rows.size() < 2) job.refuse("needs at least two rows of numbers, with x and y in each");
  if (const std::vector<int>& lines = table.skipped_lines; lines.size() == 1) {
    job.assume(fmt::format("line {} is a title or a note", lines.front()));
  } else if (!lines.empty()) {
    job.assume(
        fmt::format("line {} and {} more are titles or notes", lines.front(), lines.size() - 1));
  }
  const Columns columns = choose_columns(csv, table, header, job);

  TrackFile track{
      .in_degrees = columns.in_degrees,
      .has_widths = columns.right || columns.left || columns.width || columns.has_edges(),
      .advice_for_degrees = fmt::format(
          "; if it is in degrees, give `--columns {}` or `--columns {}`, and if in another unit, "
          "--scale with the meters in one",
          renamed_header(columns, "lon", "lat"), renamed_header(columns, "lat", "lon"))};
  FileReport report(job.source());
  track.points.reserve(table.rows.size());
  for (const std::uint32_t index : table.rows) {
    track.points.push_back(read_point(csv, csv.row(index), columns, table.is_track, report));
    if (report.full()) break;
  }
  report.throw_if_any();
  if (columns.z && !columns.in_degrees && !header) stand_upright(track.points, job);
  if (!header && !table.header) drop_unlikely_heights(track.points, job);
  if (columns.banking) convert_banking(*columns.banking, track.points, job);
  return track;
}

}  // namespace switchback::importer
