// What the step has to tell of hits: events for everyone, and blows for a server to judge.
#pragma once

#include <span>
#include <vector>

#include "common/sim/collisions.h"
#include "common/world/blow.h"
#include "common/world/event.h"

namespace switchback {

// Both come after the solver, and append.
void report_collisions(std::span<const Touch> touches, Tick tick, std::vector<Event>& events);
void report_blows(std::span<const Touch> touches, double dt, std::vector<Blow>& blows);

// Reloads the actor's gun, if it has one, and fires it while the trigger is down.
void work_gun(Actor& actor, double dt, std::vector<Blow>& blows);

}  // namespace switchback
