#include "client/desktop/screens/scene_builder.h"

namespace switchback::desktop {

Scene SceneBuilder::build_scene(const ClientSession& session, const InputBuilder& input_builder,
                                double now, double aspect) {
  const Replica& replica = session.replica();
  const FrameTime time{replica.fraction(), session.ended() ? 0 : now - last_time_.value_or(now)};
  last_time_ = now;

  view_.aspect = aspect;
  if (!session.level()) return {.time = now, .view = view_};

  const World& world = *replica.world();
  visuals_.pose(world, replica.vehicles(), time);
  visuals_.show_riders(replica.players(),
                       [&](VehicleId id) { return session.effects().crew().find(id) != nullptr; });
  view_ = aim_camera(session, input_builder, time.elapsed);
  view_.aspect = aspect;
  Scene scene{
      .level = session.level(),
      .time = (static_cast<double>(replica.tick() - 1) + time.fraction) * world.tick_seconds(),
      .view = view_};
  visuals_.apply_paints(replica.values());
  visuals_.add_vehicles(world, scene);
  add_zones_and_gates(hud_frame(session), scene);
  session.effects().add_to(scene, time.fraction);
  visuals_.add_ghosts(world, replica.ghosts(), time, scene, view_.eye.origin);
  if (const PosedVehicle* own = visuals_.find(replica.own_vehicle());
      own != nullptr && session.seat_controls().controls_arms) {
    add_arm_marks(world, *own, scene);
  }

  return scene;
}

HudFrame SceneBuilder::hud_frame(const ClientSession& session) const {
  return {*session.replica().world(), session.hud_values(), session.replica().players(), visuals_,
          view_};
}

bool SceneBuilder::camera_is_free(const ClientSession& session) const {
  return rig_.flies() || session.seat_controls().scheme == ControlScheme::kFreeCamera;
}

View SceneBuilder::aim_camera(const ClientSession& session, const InputBuilder& input_builder,
                              double elapsed) {
  const World& world = *session.replica().world();
  rig_.set_settings(preferences_->camera());
  if (!session.seat_controls().aims && !session.seat_controls().controls_arms)
    rig_.turn_by_axes(input_builder.aim_axes(), elapsed);
  if (camera_is_free(session))
    return rig_.fly(world, input_builder.last(), elapsed, session.replica().camera());
  const PosedVehicle* followed = visuals_.find(session.followed_vehicle());
  if (followed == nullptr || !session.seat_controls().aims)
    return rig_.follow(world, followed, elapsed);
  return session.seat_controls().drives() ? rig_.follow_turret(world, *followed, elapsed)
                                          : rig_.follow_gun(world, *followed, elapsed);
}

}  // namespace switchback::desktop
