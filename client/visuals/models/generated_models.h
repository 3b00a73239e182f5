// The models of vehicles that come with no look of their own, each stretched to fit an envelope.
#pragma once

#include "client/visuals/models/body_builder.h"
#include "client/visuals/models/render_model.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {

SharedMesh sedan_body(const Envelope& envelope);
SharedMesh offroader_body(const Envelope& envelope);
SharedMesh truck_body(const Envelope& envelope, bool flat_bed);
// A sedan with no glass and no roof, but a roll cage.
SharedMesh stripped_body(const Envelope& envelope, bool ram_bar);

RenderModel tank_model(const Envelope& envelope);
RenderModel motorcycle_model(const Envelope& envelope);
RenderModel trailer_model(const Envelope& envelope, const Vec3& coupler,
                          const Telemetry& telemetry);

// From the rear of the body to the ball at `hitch`.
SharedMesh tow_bar(const Envelope& envelope, const Vec3& hitch);

// A boat's envelope reaches from the keel to the deck.
RenderModel motorboat_model(const Envelope& envelope);
// Its deck is clear but for a wheelhouse around `helm`, the driver's eye.
RenderModel barge_model(const Envelope& envelope, const Vec3& helm);

RenderModel hovercraft_model(const Envelope& envelope);
// The envelope holds the cabin. The tail reaches past the rotor. The skids are `spread` apart.
RenderModel helicopter_model(const Envelope& envelope, double rotor_radius, Vec2 spread);

SharedMesh crate_body(const Envelope& envelope);
SharedMesh block_body(const Envelope& envelope);
SharedMesh beam_body(const Envelope& envelope, bool spiked);
SharedMesh bale_body(const Envelope& envelope);
SharedMesh barrel_body(const Envelope& envelope);
SharedMesh cone_body(const Envelope& envelope);
SharedMesh ball_body(const Envelope& envelope);
RenderModel pad_model(const Envelope& envelope, const PadParams& pad, bool is_round);
// Behind a vehicle that boosts.
SharedMesh boost_flames(const Envelope& envelope);
// What a fixed turret stands on.
SharedMesh plinth_body(const Envelope& envelope);

// Wheels have radius 1 and width 1, and turn about the y axis.
SharedMesh road_wheel();    // a thin tire on five spokes
SharedMesh lugged_wheel();  // a deep, lugged tire on a small rim
SharedMesh track_wheel();   // a solid, painted disc in a rubber band

// Around road wheels of `radius`, between the ends of the envelope.
TrackModel make_track_model(const Envelope& envelope, double radius);
TurretModel make_turret_model(const VehicleParams& params);

}  // namespace switchback
