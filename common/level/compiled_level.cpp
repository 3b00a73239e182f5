#include "common/level/compiled_level.h"

#include <optional>
#include <utility>

#include "common/core/assert.h"
#include "common/core/scalar.h"
#include "common/core/trig.h"
#include "common/level/solid_plants.h"

namespace switchback {
namespace {

std::shared_ptr<const Mesh> fixed_solids(const std::shared_ptr<const Level>& level) {
  if (!level->vegetation) return {level, &level->scenery};
  return std::make_shared<const Mesh>(scenery_with_plants(*level));
}

}  // namespace

CompiledLevel::CompiledLevel(std::shared_ptr<const Level> level)
    : source(std::move(level)),
      terrain(source->terrain),
      solids(fixed_solids(source)),
      scenery(*solids) {
  SB_ASSERT(!source->surfaces.empty());
  for (const Mover& mover : source->movers) movers.emplace_back(mover.mesh);
  for (const Route& route : source->routes) {
    for (const bool reverse : {false, true}) rails.emplace_back(route, reverse);
  }
  for (std::size_t i = 0; i < source->surfaces.size(); ++i) {
    const std::optional<double>& modulus = source->surfaces[i].soil_modulus;
    if (!modulus) continue;
    softness.resize(source->surfaces.size());
    softness[i] = square(trig::cube_root(source->gravity / kGravity / *modulus));
  }
}

const RailLine* CompiledLevel::rail(std::size_t route, bool reverse) const {
  const std::size_t index = 2 * route + (reverse ? 1 : 0);
  return index < rails.size() && rails[index].length() > 0 ? &rails[index] : nullptr;
}

bool CompiledLevel::has_plant_in(const Box& box) const {
  if (!source->vegetation) return false;
  bool found = false;
  scenery.for_each_in(box, [&](const Triangle& triangle) {
    found = found || triangle.surface == source->vegetation->surface;
  });
  return found;
}

}  // namespace switchback
