// Works out the rest of a vehicle file from a car's measures, so that it handles as the sedan does.
#pragma once

#include <cstdint>

#include "server/tools/import/job/toml_writer.h"
#include "server/tools/import/vehicle/car_measures.h"

namespace switchback::importer {

enum class DrivenAxles : std::uint8_t { kFront, kRear, kAll };

struct CarDesign {
  CarMeasures measures;  // in meters
  double mass = 0;       // kg
  double power = 0;      // W
  DrivenAxles drive = DrivenAxles::kRear;
};

// Those of a road vehicle of that size, and of that mass.
double usual_mass(const CarMeasures& measures);
double usual_power(double mass);

// Every table but [model].
void write_car(const CarDesign& car, TomlWriter& file);

}  // namespace switchback::importer
