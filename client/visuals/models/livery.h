// Gives a user's model the player's color and brake lights. A baked look keeps no names of
// materials, so both go by color, pixel by pixel.
#pragma once

#include "client/visuals/mesh.h"

namespace switchback {

// Makes the red at the tail glow under braking. False if there is none, or if red is the
// body's paint.
bool mark_brake_lights(RenderMesh& body);
// Its white and light gray texels are those that paint may color.
SharedTexture with_paint_mask(const Texture& texture);
// Makes white take the player's color. False, with no change, if too little is white.
bool paint_white(RenderMesh& body);

// For a body that has no lights of its own: a pair on its tail, or null if none fits there.
SharedMesh added_brake_lights(const RenderMesh& body);
// For a body that keeps its own colors: a flag in the player's, on a whip at its tail.
SharedMesh pennant(const RenderMesh& body);

}  // namespace switchback
