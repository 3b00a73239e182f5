// What there is to hear, as plain data.
#pragma once

#include <vector>

#include "common/core/ids.h"
#include "common/core/rotation.h"
#include "common/vehicle/readout.h"

namespace switchback::desktop::audio {

inline constexpr double kSpeedOfSound = 343;  // m/s
// Out to here a sound has its full level, in meters. Beyond, it falls as one over the distance.
inline constexpr double kFullLevelRange = 10;

// Each is a level from 0 to 1.
struct GroundSound {
  double roll = 0;    // tires on a hard surface
  double squeal = 0;  // sliding on one
  double rumble = 0;  // loose ground, or tracks
  double wash = 0;    // water
  double scrape = 0;  // the chassis, along the ground or a wall
};

struct VehicleSound {
  VehicleId vehicle = kNoVehicle;
  Vec3 position;
  Vec3 velocity;
  EngineSound engine;
  GroundSound ground;
};

struct Impact {
  Vec3 position;
  double strength = 1;     // 0 to 1
  double mass = 1000;      // kg, of the lighter body, which sets the pitch
  bool cushioned = false;  // by springs or water: a thud, with no ring and no crunch
};

// A warning to the player, which comes from no place.
struct Alarm {
  double tension = 0;  // 0 to 1
  int stings = 0;      // a count; each increase plays a sharp chord
};

struct Listener {
  Frame frame;
  Vec3 velocity;
};

// What reaches the ear at one moment.
struct AudibleSounds {
  Listener listener;
  std::vector<VehicleSound> vehicles;  // each as and where it was when the sound left it
  std::vector<Impact> impacts;         // that have arrived since the moment before
  Alarm alarm;
};

}  // namespace switchback::desktop::audio
