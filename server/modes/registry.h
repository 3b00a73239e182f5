// All that the rest of the server knows of each mode. The list of modes is in CMakeLists.txt.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/level/level_table.h"
#include "common/core/value.h"

namespace switchback {

class Mode;
struct ModeContext;

// A setting of the server, with a flag, a variable and a key. What the operator gives for it is in
// `MatchSettings::options`, under its name, which no other mode may use.
struct ModeOption {
  std::string_view name;
  std::string_view help;
  // It is one of the choices, or if there are none, a whole number.
  std::vector<std::string_view> choices;
  std::string_view default_choice;
  int min = 0;
  int max = 0;
  bool needs_mode = false;  // it is an error to give it with another mode
};

struct ModeEntry {
  // Throws InputError if the level, the vehicles or the settings do not suit the mode.
  std::function<std::unique_ptr<Mode>(const ModeContext& context)> make;
  // The defaults, where it has its own.
  std::string level;
  std::string vehicle;
  std::vector<std::string> only_vehicles;  // to offer, in place of the shipped ones
  bool needs_course = false;               // see `provide_course`
  std::optional<std::size_t> max_ai;
  std::vector<ModeOption> options;
  std::vector<LevelTable> level_tables;
  // Its parts of the report, which has them whatever the mode: a list of results, and counts.
  std::string_view results;
  std::vector<std::string_view> events;

  // The registry fills these in.
  std::string name;
  std::string text;  // its text.toml
};

template <class T>
std::unique_ptr<Mode> make_mode(const ModeContext& context) {
  return std::make_unique<T>(context);
}

// The default comes first.
std::span<const ModeEntry> modes();
// `own` is a mode of the embedding program, which comes before those. See `MatchSettings`.
std::vector<std::string_view> mode_names(const ModeEntry* own = nullptr);
// Throws InputError if there is none.
const ModeEntry& find_mode(std::string_view name, const ModeEntry* own = nullptr);
// Of all modes, for `load_level`.
LevelTables level_tables();
// For each language, a table of texts by key. Each has a "title", and an "option.NAME" for each
// option.
Value::Table catalogs_of(const ModeEntry& mode);
// The same from a text.toml. Throws InputError.
Value::Table parse_catalogs(std::string_view text, const std::string& file);

}  // namespace switchback
