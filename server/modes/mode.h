// The rules of a match. A mode acts between ticks, through the authority alone.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "common/core/ids.h"
#include "common/core/vec.h"

namespace switchback {

class Authority;
class Chauffeurs;
class Driver;
class Opponents;
struct DriverAtWork;
struct MatchRecord;
struct Opponent;
struct Sketch;
class World;

// What every mode works with. All of it outlives the mode.
struct Venue {
  Authority& authority;
  Chauffeurs& chauffeurs;
  Opponents& opponents;
  MatchRecord& record;
};

// Whether the vehicle asked for a reset or left the level in the last step.
bool needs_placing(const World& world, VehicleId vehicle);

class Mode {
 public:
  virtual ~Mode() = default;

  // Before each tick, while the world still has the last one's events.
  virtual void update() = 0;
  // Before another mode takes over or the run ends: lets go of vehicles, and completes the record.
  virtual void end() = 0;
  // Gives its order to an opponent who has just taken the wheel.
  virtual void instruct(Driver& driver, const Opponent& opponent) = 0;
  // Whether a vehicle of this model can take part.
  virtual bool admits(ModelId model) const = 0;
  // The one that an opponent must drive, if any that it admits will not do.
  virtual std::optional<ModelId> model_for(const Opponent& /*opponent*/) const { return {}; }
  // Whether a vehicle is in a contest, so that nothing else may move it or drive it.
  virtual bool claims(VehicleId vehicle) const = 0;
  // The only one who may drive a vehicle: a player, or 0 for an AI driver. Nothing if anyone may.
  virtual std::optional<std::uint32_t> reserved_for(VehicleId /*vehicle*/) const { return {}; }
  // Whether a reset also makes it as good as new.
  virtual bool repairs(VehicleId /*vehicle*/) const { return true; }
  virtual bool lets_harm(VehicleId /*by*/, VehicleId /*victim*/) const { return true; }
  // Whether a ram can wreck an AI driver by spinning it.
  virtual bool spins_out() const { return true; }

  // For a sketch: its own drivers, and what else it has to show near the eye.
  virtual void list(std::vector<DriverAtWork>& /*drivers*/) const {}
  virtual void draw(const Vec3& /*eye*/, Sketch& /*sketch*/) const {}
};

}  // namespace switchback
