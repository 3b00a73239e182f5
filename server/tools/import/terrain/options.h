// The options of switchback-import terrain. docs/reference/import.md explains them.
#pragma once

#include <cstdint>
#include <optional>

#include "common/core/vec.h"

namespace switchback::importer {

inline constexpr int kMaxStep = 1000;

enum class Encoding : std::uint8_t { kGuess, kGray, kTerrainRgb, kTerrarium };
enum class ByteOrder : std::uint8_t { kGuess, kLittle, kBig };

// A rectangle of a file's samples, counted from its top left.
struct Window {
  int column = 0;
  int row = 0;
  int columns = 0;
  int rows = 0;
};

struct TerrainOptions {
  Encoding encoding = Encoding::kGuess;
  std::optional<Window> size;  // these three are for a raw file
  int bits = 0;                // 0 goes by the file's name
  ByteOrder byte_order = ByteOrder::kGuess;
  std::optional<double> no_data;

  std::optional<double> cell;
  std::optional<Window> crop;
  int step = 1;
  double scale = 1;
  std::optional<Vec2> height_range;
  std::optional<double> height_scale;
  bool keep_steps = false;
};

}  // namespace switchback::importer
