// Vehicles and levels from the shipped assets or from files.
//
// Whatever these return is free of problems and safe to simulate. Otherwise they throw InputError,
// whose message has a line for each problem: "car.toml:12: body.mass_kg: must be from 0.1 to …".
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/level/level_table.h"
#include "common/level/level.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

// A shipped asset's name means that asset, and anything else is a path. `tables` are the modes'.
VehicleParams load_vehicle(const std::string& name_or_file);
Level load_level(const std::string& name_or_file, LevelTables tables = {});

// From the contents of a file. `file` is for messages, and the paths in a level are relative to it.
Level parse_level(std::string_view text, const std::string& file, LevelTables tables = {});
// `files`, if given, gains those of the vehicle's model, even if this throws.
VehicleParams parse_vehicle(std::string_view text, const std::string& file,
                            std::vector<std::string>* files = nullptr);

// The default comes first.
std::vector<std::string> shipped_vehicles();
std::vector<std::string> shipped_levels();

// The name that a vehicle or a level is offered under: the asset's name or the file's stem.
std::string short_name(const std::string& name_or_file);

// The path that `load_vehicle` reads, or nothing for a shipped vehicle, which never changes.
std::optional<std::string> vehicle_path(const std::string& name_or_file);

struct CheckedFile {
  std::string summary;                // such as: level "Valley", 1024 by 1024 m
  std::vector<std::string> warnings;  // of implausible values, each with its file and line
};
struct FileHeading {
  bool is_vehicle = false;  // or else it is a level
  std::string name;         // empty if it gives none
  bool has_course = false;  // a [race], or a closed route that may serve as one
};

// What a file is, without the time that it takes to load it. It may still have problems.
FileHeading read_heading(const std::string& file);
// Loads a vehicle or a level, whichever it is.
CheckedFile check_file(const std::string& name_or_file, LevelTables tables = {});

// Every key and table of a format, as paths such as "axle.differential.type".
std::vector<std::string> vehicle_keys();
std::vector<std::string> level_keys(LevelTables tables = {});

}  // namespace switchback
