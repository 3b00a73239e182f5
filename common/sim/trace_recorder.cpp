#include "common/sim/trace_recorder.h"

#include <algorithm>

namespace switchback {
namespace {

constexpr double kOnFace = 1e-3;  // m

// On a convex hull, an edge shows if one of its faces does.
bool edge_faces_eye(const Hull& hull, const Vec3& middle, const Vec3& eye) {
  return std::ranges::any_of(hull.faces, [&](const Plane& face) {
    return face.distance_to(eye) > 0 && face.distance_to(middle) > -kOnFace;
  });
}

void trace_solids(const TriangleTree& tree, const Frame& frame, StepTrace& trace) {
  tree.for_each_in(local_bounds(frame, trace.solids_within), [&](const Triangle& local) {
    const Triangle triangle = local.to_world(frame);
    if (dot(triangle.area_normal(), trace.eye - triangle.corners[0]) > 0)
      trace.solids.push_back(triangle);
  });
}

}  // namespace

void trace_shapes(StepData& step, StepTrace& trace) {
  trace.vehicles.clear();
  for (const SimBody& body : step.vehicles()) {
    trace.vehicles.push_back({body.state->id, &body.model->vehicle, body.frame});
    for (const Hull& hull : body.model->hulls) {
      for (const auto& [first, second] : hull.edges) {
        const Vec3& from = hull.vertices[first];
        const Vec3& to = hull.vertices[second];
        trace.vehicles.back().edges.push_back(
            {body.frame.to_world(from), body.frame.to_world(to),
             edge_faces_eye(hull, mix(from, to, 0.5), body.frame.to_local(trace.eye))});
      }
    }
  }
  trace.solids.clear();
  trace_solids(step.world->level.scenery(), {}, trace);
  for (const PlacedMover& mover : step.world->level.movers()) {
    trace_solids(mover.tree, mover.motion.frame, trace);
  }
}

// The change in momentum, less every force that the telemetry has.
void trace_forces(const StepData& step, StepTrace& trace) {
  for (std::size_t i = 0; i < step.vehicle_count; ++i) {
    const SimBody& body = step.bodies[i];
    if (!body.active || body.is_guided || body.spec().anchored) continue;
    const Vec3 change = body.motion().velocity - body.start_velocity -
                        body.frame.axes.to_world(body.joint_motion.velocity - body.gear_thrust);
    Vec3 rest =
        (change / step.dt + kUp * step.world->level.data().gravity) * body.mass_properties().mass;
    const Telemetry& telemetry = trace.vehicles[i].telemetry;
    for (const WheelTelemetry& wheel : telemetry.wheels) {
      rest -= wheel.normal * wheel.load +
              (wheel.along * wheel.along_impulse + wheel.across * wheel.across_impulse) / step.dt;
    }
    for (const AppliedForce& lift : telemetry.buoyancy) rest -= lift.force;
    trace.vehicles[i].thrust_and_drag = rest;
  }
}

void trace_contacts(StepData& step, StepTrace& trace) {
  for (const ContactManifold& manifold : step.contacts.manifolds()) {
    const bool is_ball_joint = manifold.type == ConstraintType::kBallJoint;
    if (manifold.impulse == 0 && !is_ball_joint) continue;
    const auto points = step.contacts.points().subspan(manifold.first_point, manifold.point_count);
    const double min_gap = std::ranges::min(points, {}, &ContactPoint::gap).gap;
    std::vector<Vec3> touching;
    Vec3 normal;
    for (const ContactPoint& point : points) {
      if (point.gap > std::max(min_gap, 0.0) + kContactMargin) continue;
      touching.push_back(point.on_first);
      normal += point.normal;
    }
    const auto add = [&](const SimBody* body, const AppliedForce& force) {
      if (body == nullptr || body->is_attachment) return;
      VehicleTrace& own = trace.vehicles[static_cast<std::size_t>(body - step.bodies.data())];
      own.contact_points.insert(own.contact_points.end(), touching.begin(), touching.end());
      own.contact_forces.push_back(force);
    };
    const Vec3 force =
        is_ball_joint ? manifold.joint_force : normalized(normal) * (manifold.impulse / step.dt);
    add(manifold.first, {manifold.is_joint() ? points[0].on_first : manifold.center, force});
    add(manifold.second, {is_ball_joint ? points[0].on_first : manifold.center, -force});
  }
}

}  // namespace switchback
