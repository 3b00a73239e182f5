// A vehicle that meets nothing but the level.
#include <gtest/gtest.h>

#include "common/content/load.h"
#include "tests/support/rig/rig.h"

namespace switchback {
namespace {

// A crate under its wheels, a truck that it drives through, and a car that tries to rope it.
TEST(Intangible, StepsToTheSameBitsAsIfItWereAlone) {
  for (const char* name : {"sedan", "crane"}) {
    Rig alone(load_vehicle(name));
    Rig crowded(load_vehicle(name));
    const VehicleId tug = crowded.add(load_vehicle("sedan"), {{6, 0}});
    const VehicleId crate = crowded.add(
        {.body = {.mass_kg = 500, .size_m = {4, 4, 0.15}, .center_of_mass_height_m = 0.07},
         .kind = bare_body_kind()},
        {{14, 0}});
    crowded.add(load_vehicle("truck"), {{30, 0}});
    for (Rig* rig : {&alone, &crowded}) rig->world.apply(SetIntangible{Rig::kId});
    crowded.world.set_input(tug, {.brake = 1, .rope = 1});
    for (Rig* rig : {&alone, &crowded}) rig->run(10, {.throttle = 1});
    EXPECT_GT(crowded.position().x, 45) << name;
    EXPECT_TRUE(crowded.state() == alone.state()) << name;
    EXPECT_NEAR(crowded.position(crate).x, 14, 0.01) << name;
  }
}

TEST(Intangible, LastsThroughARespawnAndCollidesAgainOnceItEnds) {
  Rig rig(load_vehicle("sedan"));
  const VehicleId other = rig.add(load_vehicle("sedan"), {{20, 0}});
  rig.world.apply(SetIntangible{Rig::kId});
  rig.world.apply(Respawn{Rig::kId, {}});
  EXPECT_TRUE(rig.state().intangible);
  rig.world.apply(SetIntangible{Rig::kId, false});
  rig.run(6, {.throttle = 1});
  EXPECT_GT(rig.position(other).x, 21);
}

}  // namespace
}  // namespace switchback
