// What a vehicle looks like: a body, and the parts that move on it.
#pragma once

#include <optional>
#include <vector>

#include "client/visuals/mesh_instance.h"
#include "common/vehicle/telemetry.h"

namespace switchback {

// How far each moving part has turned, in radians, and whether anyone is aboard.
struct JointAngles {
  double turret_yaw = 0;    // positive is right
  double turret_pitch = 0;  // positive is up
  double rotor = 0;
  double fan = 0;
  double rudder = 0;
  double steer = 0;  // from -1 to 1
  bool ridden = false;
  bool glows = false;
};

// A part that turns by one of the joints, times the length of its axis.
struct HingedPart {
  SharedMesh mesh;
  Vec3 pivot;
  Vec3 axis;
  double JointAngles::* joint = nullptr;
};

// A rod from the body to a wheel's hub, or to a place `aside` it.
struct Strut {
  SharedMesh mesh;
  Vec3 from;
  std::size_t wheel = 0;
  double aside = 0;
  double width = 0;
};

// A wheel of a vehicle's own model, at its true size.
struct BakedWheel {
  SharedMesh mesh;
  std::size_t follows = 0;  // in the telemetry
  Vec3 offset;              // from that wheel's hub
};

// Two tracks, which follow the road wheels.
struct TrackModel {
  SharedMesh belt;
  SharedMesh cleat;
  SharedMesh idler;
  // The raised wheels at both ends, in the body's frame.
  double idler_radius = 0;
  double idler_height = 0;
  double front = 0;
  double rear = 0;

  // In the body's frame.
  void add_instances(const Telemetry& telemetry, std::vector<MeshInstance>& instances) const;
};

struct TurretModel {
  SharedMesh housing;
  SharedMesh barrel;
  Vec3 base;      // in the body's frame
  Vec3 trunnion;  // from the base, in the housing's frame
};

// Places are in the body's frame.
struct RenderModel {
  SharedMesh body;
  SharedMesh wheel;  // null when the telemetry's wheels are unseen supports
  double min_wheel_width = 0;
  std::vector<BakedWheel> baked_wheels;
  std::vector<HingedPart> hinged;
  std::vector<Strut> struts;
  std::optional<TrackModel> tracks;
  std::optional<TurretModel> gun;
  SharedMesh tow_bar;  // null without a hitch
  SharedMesh rider;    // shown while someone is aboard: a figure, a pennant or null
  SharedMesh lamps;    // null unless brake lights had to be added to the body
  SharedMesh glow;     // shown while a pad is ready, or a vehicle boosts

  // Appends the body, then each wheel as `telemetry` steers, turns and lifts it, then the rest.
  void add_instances(const Pose& pose, const Telemetry& telemetry, const JointAngles& joints,
                     Color paint, std::vector<MeshInstance>& instances) const;
};

}  // namespace switchback
