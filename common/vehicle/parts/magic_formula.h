// Pacejka's Magic Formula, in the form of its versions 5.2 and 6.1. Terms that shift a curve at no
// camber are left out: on a car, the left tires cancel those of the right.
#pragma once

#include "common/vehicle/parts/tire.h"

namespace switchback {

// As the slip curves would have it, for the aids and the AI.
struct MagicFormulaSummary {
  SlipCurve along;
  SlipCurve across;
  double camber_slip = 0;
};

MagicFormulaSummary summarize(const MagicFormulaParams& formula, double load);

// `slip` is the slip ratio and the tangent of the slip angle. Stiffness is for each unit of those.
Grip magic_formula_grip(const Tire& tire, Vec2 slip, double load, double lean);

}  // namespace switchback
