// The HUD that play and replays share. It draws a mode's widgets from game values alone.
#pragma once

#include <span>

#include "client/desktop/hud/hud_values.h"
#include "client/desktop/hud/map_colors.h"
#include "client/desktop/scene/scene.h"
#include "client/visuals/palette.h"
#include "client/visuals/vehicle_visuals.h"

namespace switchback::desktop {

// All that one frame's HUD is drawn from.
struct HudFrame {
  const World& world;
  HudValues values;
  std::span<const PlayerView> players;
  const VehicleVisuals& visuals;
  const View& view;

  // Null when it is not shown.
  const PosedVehicle* followed() const { return visuals.find(values.followed); }
  // That of the followed vehicle, or else of the camera.
  Vec2 viewer_position() const {
    return (followed() != nullptr ? followed()->state.body.position : view.eye.origin).xy();
  }
  // That of its vehicle, or else where the server last put it.
  Vec2 position_of(const hud::Marker& marker) const {
    const PosedVehicle* vehicle = visuals.find(marker.vehicle);
    return vehicle != nullptr ? vehicle->state.body.position.xy() : marker.at;
  }
};

// Zones, gates and ghosts are in the world, and nothing collides with them. The scene has its
// vehicles already.
void add_zones_and_gates(const HudFrame& frame, Scene& scene);

namespace ui {

struct NameTag {
  Vec3 point;  // just over the roof
  std::string names;
  Color color;
};

// One for each shown vehicle with someone in it, but for `own`.
std::vector<NameTag> name_tags(const HudFrame& frame, VehicleId own);
// Far tags fade out, and of two that overlap the nearer shows.
void draw_name_tags(const View& view, std::vector<NameTag> tags);
// Centered on the followed vehicle or a free camera. Players and markers beyond it are on its rim.
void draw_minimap(const HudFrame& frame, bool camera_is_free, MapColors& colors);
// Markers, and gauges with their arcs.
void draw_markers(const HudFrame& frame);
// The card, the table, and the start lights or the banner.
void draw_panels(const HudFrame& frame);

}  // namespace ui
}  // namespace switchback::desktop
