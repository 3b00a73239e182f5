// Writes a level or a vehicle for people to read and edit. Keys belong to the table last opened.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "common/level/level.h"

namespace switchback::importer {

class TomlWriter {
 public:
  void comment(std::string_view words);
  void table(std::string_view name);                         // [terrain]
  void table(std::string_view name, std::string_view user);  // [surface."Wet road"]
  void next_table(std::string_view name);                    // [[spawn]]

  // A key is quoted if it must be, and text always, so both may be users' own.
  void text(std::string_view key, std::string_view value);
  void flag(std::string_view key, bool value);
  // Numbers are rounded to four decimals, and written with no trailing zeros.
  void number(std::string_view key, double value);
  void point(std::string_view key, Vec2 value);
  void point(std::string_view key, const Vec3& value);
  void exact_point(std::string_view key, Vec2 value);  // to twelve digits
  void numbers(std::string_view key, std::span<const double> values);
  void points(std::string_view key, std::span<const Vec2> values);

  void spawns(std::span<const SpawnPoint> points);  // a [[spawn]] table for each

  const std::string& str() const { return text_; }

 private:
  void assign(std::string_view key, std::string_view value);

  std::string text_;
};

}  // namespace switchback::importer
