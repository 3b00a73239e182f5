#include "server/modes/match.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "common/platform/log.h"
#include "common/sim/spawn_search.h"

namespace switchback {

Match::Match(Authority& authority, MatchSettings settings)
    : authority_(authority),
      settings_(std::move(settings)),
      ai_drivers_(authority, ~settings_.seed, {.probe_angle_deg = settings_.probe_angle_deg},
                  settings_.cache_folder),
      opponents_(authority, ai_drivers_, settings_),
      recall_(authority, ai_drivers_, settings_.recall),
      traffic_(authority, ai_drivers_),
      context_{authority,  authority.world(), authority.values(), ai_drivers_,
               opponents_, report_,           settings_},
      mode_(create_mode(settings_.mode)) {
  authority_.set_intended_headings([this](VehicleId vehicle) { return intended_heading(vehicle); });
  authority_.set_damage_filter(
      [this](VehicleId by, VehicleId victim) { return mode_->allows_damage(by, victim); });
  authority_.set_reservations([this](VehicleId vehicle) { return mode_->reserved_for(vehicle); });
  authority_.set_vehicle_change_filter(
      [this](VehicleId old) { return mode_->allows_vehicle_change(old); });
  authority_.set_chat_commands([this](std::string_view line) { return mode_->is_command(line); });
}

Match::~Match() {
  authority_.set_intended_headings({});
  authority_.set_damage_filter({});
  authority_.set_reservations({});
  authority_.set_vehicle_change_filter({});
  authority_.set_chat_commands({});
}

void Match::update() {
  report_.player_laps.clear();
  if (authority_.is_paused()) return;
  ai_drivers_.navigation()->begin_tick(authority_.world());
  start_mode();
  answer_restart_requests();
  repair_after_resets();
  unhitch_contestants();
  opponents_.update(*mode_);
  // Both plan routes from one budget, so they take turns to go first.
  const bool recalls_first = authority_.world().tick() % 2 == 0;
  if (recalls_first) recall_.update(*mode_);
  notify_mode();
  paints_.update(authority_);
  if (!recalls_first) recall_.update(*mode_);
  traffic_.update();
  ai_drivers_.drive();
  authority_.answer_debug_draw_requests([this](const Vec3& eye) { return debug_draw(eye); });
}

void Match::answer_restart_requests() {
  for (const std::uint32_t player : authority_.restart_requests()) {
    if (mode_->restart(player)) continue;
    if (const std::optional<Reason> refusal = authority_.check_sole_player()) {
      authority_.refuse(player, *refusal);
      continue;
    }
    try {
      change_mode(std::string(settings_.mode));
    } catch (const InputError& error) {  // as after a vehicle has been tuned
      log::warning("the game cannot restart: {}", error.what());
      authority_.refuse(player, ErrorCode::kRestartForbidden);
      continue;
    }
    for (const RosterEntry& driver : authority_.roster()) {
      const VehicleState* vehicle = authority_.world().find(driver.vehicle);
      if (vehicle == nullptr) continue;
      authority_.apply(Respawn{driver.vehicle, find_spawn(authority_.world(), vehicle->model)});
      authority_.apply(Repair{driver.vehicle});
    }
    start_mode();
  }
}

void Match::repair_after_resets() {
  const World& world = authority_.world();
  for (const Event& event : world.events()) {
    const VehicleState* vehicle =
        event.type == EventType::kResetRequested ? world.find(event.vehicle) : nullptr;
    if (vehicle != nullptr && vehicle->condition && mode_->repairs(vehicle->id)) {
      authority_.apply(Repair{vehicle->id});
    }
  }
}

void Match::unhitch_contestants() {
  for (const VehicleState& vehicle : authority_.world().state().vehicles) {
    if (vehicle.tow.tug != kNoVehicle && !vehicle.is_wrecked() && mode_->is_contestant(vehicle.id))
      authority_.apply(Tow{vehicle.id});
  }
}

void Match::notify_mode() {
  for (const std::uint32_t player : authority_.arrivals()) mode_->on_join(player);
  for (const std::uint32_t player : authority_.departures()) mode_->on_leave(player);
  for (const PlayerMessage& message : authority_.player_messages()) {
    if (message.is_chat) {
      mode_->on_chat(message.player, *message.value.get_if<std::string>());
    } else {
      mode_->on_message(message.player, message.value);
    }
  }
  // A copy, since the mode's commands may add events.
  const std::span<const Event> events = context_.world.events();
  for (const Event& event : std::vector(events.begin(), events.end())) mode_->on_event(event);
  mode_->on_tick();
}

std::optional<double> Match::intended_heading(VehicleId vehicle) {
  const Driver* driver = mode_->allows_spin_out() ? ai_drivers_.find(vehicle) : nullptr;
  if (driver == nullptr || driver->debug_info().reversing) return std::nullopt;
  const Vec2 way =
      driver->debug_info().look_ahead - authority_.world().find(vehicle)->body.position.xy();
  return length(way) > 1 ? std::optional(std::atan2(way.y, way.x)) : std::nullopt;
}

AiDebugDraw Match::debug_draw(const Vec3& eye) {
  if (!settings_.ai_debug) return {};
  std::vector<ActiveDriver> drivers;
  ai_drivers_.list_drivers(drivers);
  recall_.list_drivers(drivers);
  mode_->list_drivers(drivers);
  AiDebugDraw drawing =
      draw_drivers(authority_.world(), *ai_drivers_.atlas(), std::move(drivers), eye);
  mode_->draw_debug(eye, drawing);
  return drawing;
}

void Match::change_mode(std::string_view name) {
  std::unique_ptr<Mode> next = create_mode(name);
  mode_->on_end();
  mode_ = std::move(next);
  settings_.mode = name;
  has_started_ = false;
  opponents_.reseat(*mode_);
}

// As it ends, a mode may erase values as well as set them.
void Match::end() {
  const auto report_values = [&] {
    for (const GameValues::Entry& entry : context_.values.list(kOfWorld))
      report_.values.insert_or_assign(std::string(entry.name), entry.value);
  };
  report_values();
  mode_->on_end();
  report_values();
}

std::unique_ptr<Mode> Match::create_mode(std::string_view name) {
  const ModeEntry& entry = find_mode(name, settings_.own_mode);
  if (entry.max_ai && settings_.ai > *entry.max_ai)
    throw InputError(fmt::format("--ai: {} takes at most {} AI drivers", name, *entry.max_ai));
  return entry.make(context_);
}

void Match::start_mode() {
  if (std::exchange(has_started_, true)) return;
  context_.show_mode(catalogs_of(find_mode(settings_.mode, settings_.own_mode)));
  mode_->on_start();
}

}  // namespace switchback
