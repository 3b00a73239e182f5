// Reads the Magic Formula's coefficients from a tire property file (.tir).
#pragma once

#include <string>

#include "common/vehicle/parts/magic_formula_params.h"

namespace switchback {

// Throws InputError, which quotes nothing from the file.
MagicFormulaParams load_tire_file(const std::string& path);

}  // namespace switchback
