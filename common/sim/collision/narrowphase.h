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
// The mesh stands still, and its triangles have only their outer sides. Sets the last one's
// surface.
void collide_with_mesh(const SweptHull& first, const PlacedMesh& mesh, ContactPoints& points,
                       std::uint8_t& surface);

// sphere_contacts.cpp

// These two append to `points`. At least one of the hulls is a sphere.
void collide_sphere(const SweptHull& first, const SweptHull& second, ContactPoints& points);
// The triangles are in the world, and it uses them up. Returns the surface that is touched first.
std::uint8_t collide_sphere_with_triangles(const SweptHull& swept, std::vector<Triangle>& triangles,
                                           ContactPoints& points);
// After it has moved. Its contacts were found before the solver, which may have sent it another
// way.
void keep_sphere_out_of_level(const LevelCollision& level, const SimBody& body);
// The same against other bodies, for each sphere that one of them has hit.
void keep_struck_spheres_out_of_bodies(std::span<SimBody> bodies, ManifoldList& contacts);

// terrain_contacts.cpp

// Appends to `points`. The terrain is the second shape.
void collide_with_terrain(const TerrainIndex& terrain, const SweptHull& swept,
                          ContactPoints& points);

// tire_contacts.cpp

// With the terrain and the fixed solids. Appends to `points`, and sets the surface of the last.
void collide_tires(const LevelCollision& level, const SimBody& body, double dt,
                   ContactPoints& points, std::uint8_t& surface);

}  // namespace switchback
