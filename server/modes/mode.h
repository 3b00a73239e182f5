// The rules of a game. A mode acts between ticks, through its context alone.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "proto/values/game_values.h"
#include "proto/values/hud.h"
#include "server/authority/authority.h"
#include "server/modes/ai_drivers.h"
#include "server/modes/match_settings.h"
#include "server/modes/mode_report.h"
#include "server/modes/opponents.h"

namespace switchback {

// What every mode works with. All of it outlives the mode.
struct ModeContext {
  Authority& authority;  // for commands, holds and players
  const World& world;
  GameValues& values;  // when the mode starts, only its catalogs and the world's "mode"
  AiDrivers& ai_drivers;
  Opponents& opponents;
  ModeReport& report;
  const MatchSettings& settings;

  // Shows a line among the chat, to everyone (`kOfWorld`) or to one player.
  void say(ValueOwner to, hud::Text text, VehicleId speaker = kNoVehicle) const;
  // Erases every game value, and then sets the mode's name and these catalogs.
  void show_mode(const Value::Table& catalogs) const;
  Tick ticks(double seconds) const;
  // Whether the vehicle asked for a reset or left the level in the last step. A `Respawn` that the
  // mode then applies takes the place of the usual one.
  bool needs_placing(VehicleId vehicle) const;
};

// Its constructor checks that it can be played, and changes nothing.
class Mode {
 public:
  virtual ~Mode() = default;

  // What it hears. Between two ticks these come in this order.
  virtual void on_start() {}
  virtual void on_join(std::uint32_t /*player*/) {}  // also of one who comes back
  virtual void on_leave(std::uint32_t /*player*/) {}
  virtual void on_chat(std::uint32_t /*player*/, std::string_view /*text*/) {}
  virtual void on_message(std::uint32_t /*player*/, const Value& /*message*/) {}
  virtual void on_event(const Event& /*event*/) {}
  virtual void on_tick() {}
  // Before another mode takes over or the run ends: lets go of vehicles, and completes the report.
  virtual void on_end() {}

  // What it answers.
  // Whether a line of chat is for the mode alone, so that no other player is shown it.
  virtual bool is_command(std::string_view /*line*/) const { return false; }
  // A player asks to start again. Returns whether the mode has done that for this player alone.
  // If not, and nobody else plays, the whole mode begins again.
  virtual bool restart(std::uint32_t /*player*/) { return false; }
  // Whether a vehicle of this model can take part.
  virtual bool admits(ModelId /*model*/) const { return true; }
  // The one that an opponent must drive, if any that it admits will not do.
  virtual std::optional<ModelId> model_for(const Opponent& /*opponent*/) const { return {}; }
  // The only one who may drive a vehicle: a player, or 0 for an AI driver. Nothing if anyone may.
  virtual std::optional<std::uint32_t> reserved_for(VehicleId /*vehicle*/) const { return {}; }
  // Whether a player may give it up for a new one now.
  virtual bool allows_vehicle_change(VehicleId /*old*/) const { return true; }
  // Whether a vehicle is in a contest, so that nothing else may tow it or call it away.
  virtual bool is_contestant(VehicleId vehicle) const { return reserved_for(vehicle).has_value(); }
  // Whether a reset also makes it as good as new.
  virtual bool repairs(VehicleId /*vehicle*/) const { return true; }
  virtual bool allows_damage(VehicleId /*by*/, VehicleId /*victim*/) const { return true; }
  // Whether a ram can wreck an AI driver by spinning it.
  virtual bool allows_spin_out() const { return true; }

  // Gives its order to an opponent who has just taken the wheel.
  virtual void instruct(Driver& driver, const Opponent& /*opponent*/) {
    driver.roam(RoamBehavior::kCruise);
  }
  // For AI debug drawing: its own drivers, and what else it has to show near the eye.
  virtual void list_drivers(std::vector<ActiveDriver>& /*drivers*/) const {}
  virtual void draw_debug(const Vec3& /*eye*/, AiDebugDraw& /*drawing*/) const {}
};

}  // namespace switchback
