// A level's course, for the modes that are driven on it: who can start, its track, and its gates.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "common/level/racetrack.h"
#include "common/sim/world.h"
#include "proto/values/game_values.h"
#include "proto/values/hud.h"

namespace switchback {

// Whether a point is in the level, and is land or water as the model needs.
bool suits_ground(const World& world, ModelId model, Vec2 at);

// Throws InputError if the level has no course, or none of the models can race on it.
std::shared_ptr<const Racetrack> checked_track(const World& world, std::span<const ModelId> models);

// For the rest, the level has a course.

// Why vehicles of a model cannot race here, as the key of a text. Null if they can.
const char* obstacle_to_racing(const World& world, ModelId model);

// Adds those that the level itself lacks.
void show_gantries(const Level& level, GameValues& values);
hud::NextGates gates_ahead(const Level& level, std::size_t next_checkpoint);

}  // namespace switchback
