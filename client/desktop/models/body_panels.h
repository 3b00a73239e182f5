// The panels that cars and trucks share: a shell with wheel arches, and a glazed cabin.
#pragma once

#include <vector>

#include "client/desktop/scene/mesh_builder.h"

namespace switchback::desktop {

struct WheelArch {
  double x = 0;
  double wheel_radius = 0;
  double inner_y = 0;  // of the tire's inner wall
};

// Where a body must fit, in the body's frame.
struct Envelope {
  double rear = 0;
  double front = 0;
  double half_width = 0;
  double ground = 0;  // at rest
  double floor = 0;
  double roof = 0;
  std::vector<WheelArch> arches;

  // A point by shares: from the rear to the front, the middle to the left, the floor to the roof.
  Vec3 at(double along, double across, double up) const;
};

// A cut across a shell, in an envelope's shares.
struct CrossSection {
  double along = 0;
  double width = 1;
  double bottom = 0;
  double top = 0;
};

// The body below the windows. Sections go from the rear to the front. `trim` edges the sills and
// the arches.
void add_shell(MeshBuilder& mesh, const Envelope& envelope,
               const std::vector<CrossSection>& sections, const Material& trim);

// A cabin's extent at one height, in an envelope's shares.
struct HorizontalSlice {
  double rear = 0;
  double front = 0;
  double width = 0;
  double height = 0;
};

// Windows and pillars from the `belt` up to the `eaves`, a roof above them, and mirrors.
void add_cabin(MeshBuilder& mesh, const Envelope& envelope, const HorizontalSlice& belt,
               const HorizontalSlice& eaves, const Material& roof);

}  // namespace switchback::desktop
