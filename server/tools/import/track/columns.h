// Which column of a track's table holds what.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace switchback::importer {

struct Column {
  std::size_t index = 0;
  double unit = 1;  // meters or degrees, or 0 for an angle whose name has no unit
  std::string name;
};

struct Columns {
  std::size_t count = 0;    // of those that the header names, needed or not
  std::optional<Column> x;  // these two are longitude and latitude when `in_degrees`
  std::optional<Column> y;
  std::optional<Column> right;
  std::optional<Column> left;
  std::optional<Column> width;
  std::optional<Column> z;
  std::optional<Column> banking;
  // A table may give both edges in place of the middle: x, y and z of the left, then of the right.
  std::array<std::optional<Column>, 6> edges;
  bool in_degrees = false;
  std::vector<std::string> ignored;

  bool has_edges() const { return edges[0] && edges[1] && edges[3] && edges[4]; }
};

// From a header's cells. Nothing unless they name both coordinates.
std::optional<Columns> columns_named(std::vector<std::string> cells);

// A value for --columns that gives the coordinates these names, and keeps the widths.
std::string renamed_header(const Columns& columns, const char* x, const char* y);

}  // namespace switchback::importer
