// Contacts of a hull with another or with a triangle: a swept search for a separating axis picks
// the normal, and Bullet's polyhedral clipping gives the whole patch at once.
#pragma once

#include <memory>

#include "common/sim/collision/contact.h"
#include "common/sim/collision/inner_edges.h"

namespace switchback {

class HullCollider {
 public:
  HullCollider();
  ~HullCollider();

  // These append to `points`.
  void collide(const SweptHull& first, const SweptHull& second, ContactPoints& points);
  // The triangle is one of the mesh, in the world. It stands still, and has only its outer side.
  void collide(const SweptHull& first, const Triangle& second, const PlacedMesh& mesh,
               ContactPoints& points);

 private:
  struct Buffers;
  std::unique_ptr<Buffers> buffers_;
};

}  // namespace switchback
