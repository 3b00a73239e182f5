#include "common/api/simulation_object.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "common/api/arguments.h"

namespace switchback::api {

const World& SimulationObject::world() const {
  if (const World* found = find_world()) return *found;
  throw Error(SB_ERROR_STATE, "the client is not playing yet");
}

const VehicleState& SimulationObject::vehicle(sb_vehicle_id id) const {
  const std::span<const VehicleState> all = vehicles();
  const auto found = std::ranges::lower_bound(all, VehicleId{id}, {}, &VehicleState::id);
  if (found != all.end() && found->id == VehicleId{id}) return *found;
  throw Error(SB_ERROR_NOT_FOUND, fmt::format("there is no vehicle {}", id));
}

sb_event SimulationObject::next_event() {
  if (events_.empty()) report_vehicles();
  return events_.take();
}

void SimulationObject::report_vehicles() {
  if (find_world() != nullptr && reported_level_ != world().shared_level()) {
    reported_level_ = world().shared_level();
    raise({{.type = SB_EVENT_LEVEL, .tick = tick()}, reported_level_->name});
  }
  if (std::ranges::equal(reported_, vehicles(), {}, {}, &VehicleState::id)) return;
  std::vector<VehicleId> present;
  std::ranges::transform(vehicles(), std::back_inserter(present), &VehicleState::id);
  const auto report = [&](const auto& these, const auto& but, std::uint32_t type) {
    std::vector<VehicleId> ids;
    std::ranges::set_difference(these, but, std::back_inserter(ids));
    for (const VehicleId id : ids) {
      raise({{.type = type, .tick = tick(), .vehicle = number_of(id)}});
      if (type == SB_EVENT_VEHICLE_REMOVED) progress_.erase(id);
    }
  };
  report(reported_, present, SB_EVENT_VEHICLE_REMOVED);
  report(present, reported_, SB_EVENT_VEHICLE_ADDED);
  reported_ = std::move(present);
}

void SimulationObject::observe(const VehicleState& vehicle, const Sensors& sensors,
                               std::span<float> row) {
  if (observed_level_ != world().shared_level()) {
    route_.emplace(world().level());
    observed_level_ = world().shared_level();
    progress_.clear();
  }
  sensors.observe(world(), *route_, vehicle, vehicles(), progress_[vehicle.id], row);
}

void EditableObject::drive(sb_vehicle_id id, const sb_input& input) {
  const VehicleState& driven = vehicle(id);
  require_drivable(driven.id);
  set_input(driven.id, input_from(input, input_of(driven)));
  orders_.cancel(driven.id);
}

void EditableObject::give_order(VehicleId vehicle, const AiOrder& order) {
  require_drivable(vehicle);
  orders_.give(world(), vehicle, order);
}

void EditableObject::before_step() {
  report_vehicles();
  orders_.drive(
      world(), [&](VehicleId id, const Input& input) { set_input(id, input); },
      [&](VehicleId id, const Reason* failure) {
        const sb_event numbers{
            .type = failure != nullptr ? SB_EVENT_ORDER_FAILED : SB_EVENT_ARRIVED,
            .tick = tick(),
            .vehicle = number_of(id)};
        raise(failure != nullptr ? record_of(numbers, *failure) : EventRecord{numbers});
      });
  if (previous_) *previous_ = world().state();
}

void EditableObject::after_step() {
  report_vehicles();
  for (const Event& event : world().events()) raise(record_of(event, world().level()));
}

Input input_from(const sb_input& given, const Input& last) {
  const auto axis = [](float value) {
    if (std::isnan(value)) throw Error(SB_ERROR_ARGUMENT, "an axis of the input is NaN");
    return value;
  };
  const auto is_down = [&](sb_button button) { return (given.buttons & button) != 0; };
  const auto presses = [&](Presses count, sb_button button) {
    return static_cast<Presses>(count + (is_down(button) ? 1 : 0));
  };
  return sanitized(
      {.throttle = axis(given.throttle),
       .brake = axis(given.brake),
       .steer = axis(given.steer),
       .rise = axis(given.rise),
       .strafe = axis(given.strafe),
       .aim_yaw = axis(given.aim_yaw),
       .aim_pitch = axis(given.aim_pitch),
       .clutch = axis(given.clutch),
       .handbrake = is_down(SB_HANDBRAKE),
       .shift_up = presses(last.shift_up, SB_SHIFT_UP),
       .shift_down = presses(last.shift_down, SB_SHIFT_DOWN),
       .flip = presses(last.flip, SB_FLIP),
       .reset = presses(last.reset, SB_RESET),
       .hitch = presses(last.hitch, SB_HITCH),
       .rope = presses(last.rope, SB_ROPE),
       .fire = is_down(SB_FIRE),
       .grip = is_down(SB_GRIP),
       .next_arm = is_down(SB_NEXT_ARM),
       .turn_load = is_down(SB_TURN_LOAD),
       .arm_forward = axis(given.arm_forward),
       .arm_right = axis(given.arm_right),
       .arm_up = axis(given.arm_up),
       .arm_twist = axis(given.arm_twist),
       .aids_off = {is_down(SB_STEERING_AID_OFF), is_down(SB_ABS_OFF),
                    is_down(SB_TRACTION_CONTROL_OFF), is_down(SB_STABILITY_CONTROL_OFF)},
       .boost = is_down(SB_BOOST),
       .jump = presses(last.jump, SB_JUMP),
       .mode_buttons = {is_down(SB_BUTTON_1), is_down(SB_BUTTON_2), is_down(SB_BUTTON_3),
                        is_down(SB_BUTTON_4)},
       .mode_x = axis(given.mode_x),
       .mode_y = axis(given.mode_y)});
}

Placement placement_from(const sb_placement* placement, const World& world) {
  const sb_placement given = read_struct(placement, "placement");
  const Vec3 at = vector_of(&given.at, kMaxCoordinate, "at");
  if (!world.level().terrain.covers(at.xy())) {
    const Vec2 reach = world.level().terrain.size() * 0.5;
    throw Error(SB_ERROR_ARGUMENT,
                fmt::format("{},{} is outside the level, which reaches to ±{},±{}", at.x, at.y,
                            reach.x, reach.y));
  }
  return {given.has_z ? under(at) : at.xy(),
          wrap_angle(radians(in_range(given.heading_deg, -1e6, 1e6, "heading_deg"))),
          in_range(given.speed_mps, -kMaxSpeed, kMaxSpeed, "speed_mps"),
          in_range(given.lift_m, 0, 1000, "lift_m")};
}

ValueOwner owner_from(std::uint32_t scope, std::uint32_t id) {
  in_range(scope, SB_SCOPE_WORLD, SB_SCOPE_CATALOG, "scope");
  if (scope == SB_SCOPE_WORLD || scope == SB_SCOPE_CATALOG)
    in_range(id, 0, 0, "the owner in this scope");
  return {static_cast<ValueScope>(scope), id};
}

}  // namespace switchback::api
