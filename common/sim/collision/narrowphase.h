// Finds the contacts of a chassis, with the velocities that the vehicles' own forces have led to.
#pragma once

#include "common/sim/collision/contact_manifold.h"

namespace switchback {

// These append to `found`.
void collide_bodies(SimBody& first, SimBody& second, double dt, ManifoldList& found);
void collide_with_level(const LevelCollision& level, SimBody& body, double dt, ManifoldList& found);

// hull_contacts.cpp

struct PlacedMesh {
  const TriangleTree& tree;
  Frame frame;
  const TerrainIndex& terrain;
};

// These append to `points`.
void collide_hulls(const SweptHull& first, const SweptHull& second, ContactPoints& points);
// The triangle is one of the mesh, in the world. It stands still, and has only its outer side.
void collide_with_triangle(const SweptHull& first, const Triangle& second, const PlacedMesh& mesh,
                           ContactPoints& points);

// terrain_contacts.cpp

// Appends to `points`. The terrain is the second shape.
void collide_with_terrain(const TerrainIndex& terrain, const SweptHull& swept,
                          ContactPoints& points);

// tire_contacts.cpp

// With the terrain and the fixed solids. Appends to `points`, and sets the surface of the last.
void collide_tires(const LevelCollision& level, const SimBody& body, double dt,
                   ContactPoints& points, std::uint8_t& surface);

}  // namespace switchback
