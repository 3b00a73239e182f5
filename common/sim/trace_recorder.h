// Fills in a `StepTrace` as the step goes.
#pragma once

#include "common/sim/gear_module.h"
#include "common/sim/step_trace.h"

namespace switchback {

// Before the vehicles are driven, just after, and after the solve.
void trace_shapes(StepData& step, StepTrace& trace);
void trace_forces(const StepData& step, StepTrace& trace);
void trace_contacts(StepData& step, StepTrace& trace);

}  // namespace switchback
