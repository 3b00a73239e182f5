// What a client chooses: who it is, and how it predicts and corrects.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "common/core/scalar.h"
#include "proto/messages/messages.h"

namespace switchback {

class ContentCache;

// How a snapshot of a past tick is brought to the present.
enum class CorrectionMode : std::uint8_t {
  kReplay,  // by running the ticks since then again
  kDirect,  // by extrapolating its motion
};
constexpr auto enum_names(CorrectionMode /*tag*/) {
  return std::to_array<std::string_view>({"replay", "direct"});
}

// Where a ghost stands.
enum class GhostKind : std::uint8_t {
  kNone,      // there are none, unless corrections are only drawn: then they are kPresent
  kPresent,   // where the server's latest state puts the vehicle now
  kReceived,  // where that state had it, about a round trip ago
};

struct CorrectionSettings {
  CorrectionMode mode = CorrectionMode::kReplay;
  // The debug mode: every vehicle is simulated, and corrections become ghosts and are not applied.
  bool draw_only = false;
  GhostKind ghosts = GhostKind::kNone;

  // An error under all four of these is ignored.
  double ignore_distance = 0.005;
  double ignore_angle = radians(0.2);
  double ignore_speed = 0.03;
  double ignore_spin = 0.02;

  // An error over the angle, or over both the distance and what the vehicle covers in the time,
  // is teleported away.
  double teleport_distance = 2;
  double teleport_travel_time = 0.25;
  double teleport_angle = radians(36);
  // So is an error that stays over the stuck distance for the patience, in seconds, and any error
  // between two copies that are both slower than the resting speed.
  double stuck_timeout = 2;
  double stuck_distance = 0.75;
  double resting_speed = 0.02;

  // A blend takes out about two thirds of an error in this many seconds.
  double blend_time = 0.1;
  // The part of a blend that moves the body directly. A change of velocity does the rest.
  double blend_direct_share = 0.8;
  // The fastest that a blend moves a body, in m/s, and changes its velocity, in m/s².
  double blend_max_speed = 4;
  double blend_max_acceleration = 120;
};

struct PredictionSettings {
  // Other vehicles are simulated within this distance, or this many seconds from reaching it.
  // The rest are interpolated.
  double near_distance = 45;
  double near_time = 1.5;
  bool simulate_all = false;
  // The most vehicles, nearest first, that are simulated and so may have to be replayed.
  int max_simulated = 32;
  // The most steps of one vehicle in a replay. Vehicles beyond it, farthest first, are
  // extrapolated.
  int max_replay_steps = 640;
  // Another driver's controls are held for this long after their last update, and then released
  // over the second time.
  double hold_controls_time = 0.5;
  double release_controls_time = 0.5;
};

struct ReplicaSettings {
  std::string name = "Player";
  std::string vehicle;  // one that the server offers; empty for its default
  int paint = 0;        // from 1 to kPaintCount, or 0 for any
  bool spectate = false;
  // Speaks the whole protocol but simulates nothing: each vehicle is shown as last received.
  bool light = false;
  ResumeToken resume{};  // from `Replica::resume_token` of the connection that was lost
  // Share one between replicas, or keep it across connections, to download each blob once.
  std::shared_ptr<ContentCache> cache;
  CorrectionSettings correction;
  PredictionSettings prediction;
};

}  // namespace switchback
