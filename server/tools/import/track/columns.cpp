#include "server/tools/import/track/columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "common/content/text/csv.h"
#include "server/tools/import/units.h"

namespace switchback::importer {
namespace {

// `name` is in the spelling of `column_name`.
bool has_part(const std::string& name, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return ("_" + name + "_").find("_" + std::string(word) + "_") != std::string::npos;
  });
}

double unit_of(const std::string& name) {
  if (has_part(name, {"ft", "feet"})) return kFoot;
  if (has_part(name, {"km"})) return 1000;
  if (has_part(name, {"cm"})) return 0.01;
  return has_part(name, {"mm"}) ? 0.001 : 1;
}

double angle_unit_of(const std::string& name) {
  if (has_part(name, {"rad", "radians"})) return degrees(1);
  if (has_part(name, {"percent", "pct"})) return degrees(0.01);  // of a small slope
  return has_part(name, {"deg", "degrees"}) ? 1 : 0;
}

// Among a logger's columns, "accel_z" is no height.
bool is_height(const std::string& name) {
  if (has_part(name, {"height", "elevation", "elev", "ele", "altitude", "alt"}))
    return !has_part(name, {"ride", "gain", "accuracy", "error"});
  return has_part(name, {"z"}) &&
         !has_part(name, {"a", "acc", "accel", "acceleration", "g", "gyro", "n", "normal", "rot",
                          "rotation", "speed", "v", "vel", "velocity", "dir", "forward"});
}

// "PosX" as "Pos X".
std::string with_words_apart(std::string_view cell) {
  std::string text;
  for (const char c : cell) {
    if (c >= 'A' && c <= 'Z' && !text.empty() && text.back() >= 'a' && text.back() <= 'z') {
      text += ' ';
    }
    text += c;
  }
  return text;
}

std::string with_unit_words(const std::string& cell) {
  if (cell.find("°") != std::string::npos) return cell + " deg";
  return cell.find('%', 1) != std::string::npos ? cell + " percent" : cell;
}

// A header in a comment need not have the separator of the rows below it.
std::vector<std::string> split_again(const std::string& line) {
  const char* separators = line.find_first_of(",;|\t") != std::string::npos ? ",;|\t" : " ";
  std::vector<std::string> cells;
  for (std::size_t from = 0; from <= line.size();) {
    const std::size_t to = std::min(line.find_first_of(separators, from), line.size());
    if (to > from || *separators != ' ') cells.push_back(line.substr(from, to - from));
    from = to + 1;
  }
  return cells;
}

}  // namespace

std::optional<Columns> columns_named(std::vector<std::string> cells) {
  if (cells.size() == 1) cells = split_again(cells.front());
  // Where spaces separate, a comment's mark and a unit in brackets are cells of their own.
  if (cells.size() > 1 && (cells[0] == "#" || cells[0] == "%")) cells.erase(cells.begin());
  for (std::size_t i = cells.size(); i-- > 1;) {
    if (!cells[i].starts_with('(') && !cells[i].starts_with('[')) continue;
    cells[i - 1] += cells[i];
    cells.erase(cells.begin() + static_cast<std::ptrdiff_t>(i));
  }

  Columns columns{.count = cells.size()};
  std::optional<Column> longitude;
  std::optional<Column> latitude;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string name = column_name(with_words_apart(with_unit_words(cells[i])));
    const bool is_x = has_part(name, {"x", "east", "easting"});
    const bool is_y = has_part(name, {"y", "north", "northing"});
    const bool is_right = has_part(name, {"right", "wr"}) || name.starts_with("w_r");
    const bool is_left = has_part(name, {"left", "wl"}) || name.starts_with("w_l");
    std::optional<Column>* role = nullptr;
    if (is_right || is_left) {
      const bool is_z = has_part(name, {"z"});
      role = is_right ? &columns.right : &columns.left;
      if (is_x || is_y || is_z)
        role = &columns.edges[(is_right ? 3 : 0) + (is_x ? 0 : is_y ? 1 : 2)];
    } else if (has_part(name, {"lon", "lng", "long", "longitude"})) {
      role = &longitude;
    } else if (has_part(name, {"lat", "latitude"})) {
      role = &latitude;
    } else if (is_x != is_y) {
      role = is_x ? &columns.x : &columns.y;
    } else if (has_part(name, {"width", "w"})) {
      role = &columns.width;
    } else if (is_height(name)) {
      role = &columns.z;
    } else if (has_part(name, {"bank", "banking", "camber", "superelevation"})) {
      role = &columns.banking;
    }
    if (role != nullptr && !*role) {
      *role = Column{i, role == &columns.banking ? angle_unit_of(name) : unit_of(name), name};
    } else if (!name.empty()) {
      columns.ignored.push_back(cells[i]);
    }
  }
  if (columns.x && columns.y) {
    columns.edges = {};
    return columns;
  }
  if (columns.has_edges()) {
    columns.x = columns.edges[0];
    columns.y = columns.edges[1];
    return columns;
  }
  if (!longitude || !latitude) return std::nullopt;
  columns.x = std::move(longitude);
  columns.y = std::move(latitude);
  columns.in_degrees = true;
  columns.edges = {};
  return columns;
}

std::string renamed_header(const Columns& columns, const char* x, const char* y) {
  std::vector<std::string> names;
  const auto name = [&](const std::optional<Column>& column, const char* other) {
    if (!column) return;
    names.resize(std::max(names.size(), column->index + 1), "-");
    names[column->index] = other != nullptr ? other : column->name;
  };
  name(columns.x, x);
  name(columns.y, y);
  for (const auto& side : {columns.right, columns.left, columns.width, columns.z, columns.banking})
    name(side, nullptr);
  return fmt::format("{}", fmt::join(names, ","));
}

}  // namespace switchback::importer
