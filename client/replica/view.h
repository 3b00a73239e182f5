// What a replica has to show: vehicles, ghosts, players, chat and figures about the network.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "common/core/error_code.h"
#include "common/core/ids.h"
#include "common/core/tick.h"
#include "common/vehicle/vehicle_state.h"

namespace switchback {

struct ShownVehicle {
  VehicleState state;   // at the replica's tick
  VehicleState before;  // at the tick before; the same as `state` after a respawn or a first sight
  bool simulated = true;  // predicted to the present, as opposed to interpolated in the past
  // Seconds by which `state` trails the present: 0 for a simulated vehicle.
  double lag = 0;
  // How far corrections moved it in this tick, in meters, and whether that was a teleport.
  double corrected_by = 0;
  bool teleported = false;

  // The pose for a frame, given `Replica::fraction`.
  Pose pose(double fraction) const {
    return {mix(before.body.position, state.body.position, fraction),
            slerp(before.body.orientation, state.body.orientation, fraction)};
  }
};

enum class CorrectionBand : std::uint8_t { kIgnore, kBlend, kTeleport };

// The server's latest state of a vehicle; see `GhostKind`.
struct Ghost {
  VehicleState state;
  CorrectionBand band = CorrectionBand::kIgnore;  // that the shown vehicle's error is in
};

// What came of one vehicle's update in a snapshot.
struct Reconciliation {
  Tick tick = 0;  // of the snapshot
  VehicleId vehicle = kNoVehicle;
  bool own = false;
  CorrectionBand band = CorrectionBand::kIgnore;
  // The server put the vehicle somewhere else, which nobody could predict. Such an update is left
  // out of the counts, and belongs in no figure of error.
  bool respawned = false;
  // Meters from where the vehicle was shown at that tick to where the server had it.
  double error = 0;
  // Meters from the player's vehicle at that tick.
  double range = 0;
  // The ticks since the vehicle's last update, which this one stands for in figures of error.
  int ticks = 1;
  // The two ends of `error`.
  Vec3 shown;
  Vec3 truth;
};

// Of the player's own vehicle, one for each snapshot. With `draw_only`, only `drawn` rises.
struct CorrectionCounts {
  std::uint64_t ignored = 0;
  std::uint64_t blended = 0;
  std::uint64_t teleported = 0;
  std::uint64_t drawn = 0;
};

struct ReplicaStatistics {
  // Smoothed over about a second.
  double rtt = 0;    // s
  double loss = 0;   // the share of snapshots that never came
  double slack = 0;  // s by which inputs reach the server before it needs them
  double kbits_down = 0;
  double kbits_up = 0;
  double replay_steps_per_second = 0;  // in steps of one vehicle

  // Not smoothed, in seconds.
  double latest_rtt = 0;
  double latest_slack = 0;

  // As of the latest snapshot, in meters; see `Reconciliation::error`.
  double own_error = 0;
  double near_error = 0;  // the largest among other vehicles within 30 m

  // Since the connection began. Bytes are as on the wire, with every header.
  CorrectionCounts corrections;
  std::uint64_t bytes_down = 0;
  std::uint64_t bytes_up = 0;
  std::uint64_t snapshots = 0;
  std::uint64_t remote_updates = 0;      // of other vehicles
  std::uint64_t remote_update_bits = 0;  // in those updates
  std::uint64_t replay_steps = 0;
  std::uint64_t clock_jumps = 0;  // times that the clock jumped, after an outage or a stall
  std::uint64_t bad_messages = 0;
};

struct SeatView {
  VehicleId vehicle = kNoVehicle;
  std::uint8_t index = 0;  // into `seats_of`
  bool drives = false;
  bool aims = false;  // as the gunner, or as the driver while there is none
};

struct PlayerView {
  std::uint32_t id = 0;
  std::string name;
  VehicleId vehicle = kNoVehicle;  // none for a spectator or a free camera
  bool connected = true;           // false while the server keeps the seat for its return
  std::uint8_t seat = 0;           // into the vehicle's `seats_of`
  bool ai = false;                 // a driver of the server's own
  bool locked = false;             // it keeps others out of that vehicle
};

struct ChatLine {
  std::string from;  // empty for the server itself
  std::string text;
  std::optional<Reason> notice;  // the coded form of a line of the server's
};

}  // namespace switchback
