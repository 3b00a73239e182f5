// Smoke, dust, spray, sparks, skid marks and drivers. Ticks make them from the vehicles as shown,
// and frames only look at them, so neither a replay nor the frame rate changes how many there are.
#pragma once

#include <map>
#include <utility>

#include "client/desktop/characters/driver_characters.h"
#include "client/desktop/effects/landing_detector.h"
#include "client/desktop/effects/particle_emitter.h"
#include "client/desktop/effects/skid_marks.h"
#include "client/desktop/scene/scene.h"
#include "client/desktop/scene/shown_tick.h"

namespace switchback::desktop {

class Effects {
 public:
  static constexpr double kRange = 160;  // m from the focus, beyond which nothing is made

  // After each tick of the replica. The focus is its free camera, or else `subject`.
  void advance(const Replica& replica, VehicleId subject);
  // Once for each tick, in order. After a jump in time, start again with a new `Effects`.
  void advance(const ShownTick& shown, const Vec3& focus);
  // Shows a shot, a stab or a wreck. A replica does not predict the first or the last, so those
  // must be passed on from its server.
  void note(const ShownTick& shown, const Event& event);
  // For the scene's view, `fraction` of the way from the tick before to the newest one.
  void add_to(Scene& scene, double fraction) const;

  const Particles& particles() const { return particles_; }
  const SkidMarks& marks() const { return marks_; }
  const DriverCharacters& crew() const { return crew_; }
  DriverCharacters& crew() { return crew_; }

 private:
  // Where a vehicle's skid marks continue from.
  struct SkidTrail {
    double time = 0;
    Vec3 position;
    std::uint8_t respawns = 0;
    std::array<SkidMarks::End, kMaxWheels> ends;
  };

  struct Tracer {
    Vec3 from;
    Vec3 to;
    double birth_time = 0;
  };

  SkidTrail& skid_trail_of(const ShownVehicle& vehicle);
  void emit_for_vehicle(const ShownTick& shown, const ShownVehicle& vehicle,
                        ParticleEmitter& emitter);
  void emit_scrapes(const ShownTick& shown, const VehicleState& state, ParticleEmitter& emitter);
  void emit_for_tire(const Level& level, const BodyState& body, const WheelTelemetry& wheel,
                     SkidMarks::End& end, ParticleEmitter& emitter);
  void emit_collision(const ShownTick& shown, const Event& event);
  bool is_on_mover(const Level& level, const Vec3& point);

  double now_ = 0;  // s of ticks so far; the replica's own clock can jump
  double tick_seconds_ = 0;
  double level_time_ = 0;  // s, which places waves and movers
  Random random_{1};
  Particles particles_;
  SkidMarks marks_;
  LandingDetector landings_;
  DriverCharacters crew_;
  std::vector<Tracer> tracers_;
  std::map<VehicleId, SkidTrail> skid_trails_;
  std::map<std::pair<VehicleId, VehicleId>, double> crash_times_;
  std::vector<Box> mover_bounds_;
};

}  // namespace switchback::desktop
