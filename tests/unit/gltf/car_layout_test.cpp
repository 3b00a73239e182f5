// Ordinary models of cars, with no options: in a [model] table, and through switchback-import.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <tuple>

#include "common/vehicle/vehicle_look.h"
#include "server/modes/race/race_values.h"
#include "tests/modes/match_session.h"
#include "tests/unit/gltf/car_models.h"
#include "tests/unit/import/import_fixture.h"

namespace switchback::importer {
namespace {

using testing::HasSubstr;

// Each of a file's six axes forward, and one way between them. Ours name its z, x and y.
std::vector<Basis> every_way() {
  std::vector<Basis> ways;
  for (const auto& [forward, up] : {std::pair{kForward, kUp},
                                    {-kForward, kUp},
                                    {kLeft, kUp},
                                    {-kLeft, kUp},
                                    {kUp, kForward},
                                    {-kUp, kForward}}) {
    ways.push_back({forward, cross(up, forward), up});
  }
  ways.push_back(basis_of(from_rotation_vector(kUp * radians(125))));
  return ways;
}

Box look_bounds(const LookPart& part) {
  Box bounds;
  for (const LookMesh& mesh : part.meshes) {
    for (std::size_t i = 0; i < mesh.positions.size(); i += 3)
      bounds = bounds.with(part.origin +
                           Vec3{mesh.positions[i], mesh.positions[i + 1], mesh.positions[i + 2]});
  }
  return bounds;
}

// Its overhangs differ, so the wheels are in these places only if it faces ahead.
void expect_drawn_as(const CarModel& car, const VehicleLook& look, double scale) {
  const Box body = look_bounds(look.body);
  EXPECT_NEAR(body.max.x - body.min.x, car.length() * scale, 0.02);
  EXPECT_NEAR(body.half_size().y, 0.88 * scale, 0.02);
  ASSERT_EQ(look.wheels.size(), 2 * car.axles().size());
  for (const double x : car.axles()) {
    for (const double side : {-1, 1}) {
      const Vec3 hub =
          Vec3{body.max.x, 0, 0} + Vec3{x, side * CarModel::kTrack / 2, CarModel::kRadius} * scale;
      const LookWheel wheel = std::ranges::min(
          look.wheels, {}, [&](const LookWheel& each) { return distance(each.part.origin, hub); });
      EXPECT_LT(distance(wheel.part.origin, hub), 0.02);
      EXPECT_LT(distance(look_bounds(wheel.part).half_size(), Vec3{0.36, 0.12, 0.36} * scale),
                0.02);
    }
  }
}

// The time of a lap of 488 m, from a standing start.
double ai_lap_time(const std::string& vehicle) {
  MatchSession session(eight_level(), racing(1, 1), {vehicle});
  if (!session.finish_races(1, 80)) return 80;
  const RacerResult racer = session.results<RaceResult>().at(0).racers.at(0);
  EXPECT_EQ(racer.resets, 0);
  return racer.time.value_or(80);
}

class CarImport : public testing::Test {
 protected:
  VehicleParams import(const CarModel& car, const std::string& options = "") {
    return converted(add_vehicle_options,
                     {folder.write("car.glb", car.glb()),
                      folder.path("out"),
                      {},
                      ImportProduct::kVehicle},
                     options)
        ->finish_vehicle();
  }
  std::string sedan_with(const CarModel& car, const std::string& keys = "") const {
    folder.write("car.glb", car.glb());
    return folder.write("sedan.toml", read_text(source_path("common/assets/vehicles/sedan.toml")) +
                                          "[model]\nfile = 'car.glb'\n" + keys);
  }

  TemporaryDirectory folder;
  const std::string imported = folder.path("out/car.toml");
};

class CarLayout : public CarImport, public testing::WithParamInterface<int> {};

TEST_P(CarLayout, ComesOutRightWithEveryAxisForwardAndTheAiLapsWithIt) {
  const double sedan_time = ai_lap_time("sedan");
  int count = GetParam();
  for (const Basis& axes : every_way()) {
    for (const CarBody body :
         {CarBody::kSedan, CarBody::kVan, CarBody::kPickup, CarBody::kFlatbed}) {
      const CarModel car{body, static_cast<WheelLayout>(GetParam()), axes,
                         count % 3 == 0 ? 100.0 : 1.0};
      SCOPED_TRACE(fmt::format("body {}, forward {} {} {}", number_of(body), axes.forward.x,
                               axes.forward.y, axes.forward.z));
      const double wheelbase = car.axles().front() - car.axles().back();
      expect_drawn_as(car, *load_vehicle(sedan_with(car)).look, 2.75 / wheelbase);
      // The slower half, with each body in turn.
      if (number_of(body) != count % 4) continue;
      EXPECT_LT(ai_lap_time(folder.path("sedan.toml")), 1.01 * sedan_time);
      expect_drawn_as(car, *import(car).look, 1);
      EXPECT_THAT(check_file(imported).warnings, testing::IsEmpty());
      EXPECT_LT(ai_lap_time(imported), 1.25 * sedan_time);
    }
    ++count;
  }
}

INSTANTIATE_TEST_SUITE_P(Wheels, CarLayout,
                         testing::Range(0, number_of(WheelLayout::kSteered) + 1));

TEST_F(CarImport, TheVehicleHasTheModelsWheelsAndTheGivenMassPowerAndDrive) {
  const CarModel car{.body = CarBody::kVan};
  for (const auto& [drive, front, rear] :
       {std::tuple{"front", true, false}, {"rear", false, true}, {"all", true, true}}) {
    const VehicleParams params =
        import(car, fmt::format("--mass 2000 --power 100 --drive {}", drive));
    const auto& kind = std::get<WheeledParams>(params.kind);
    EXPECT_EQ(params.body.mass_kg, 2000);
    EXPECT_NEAR(kind.axles.at(0).x_m - kind.axles.at(1).x_m, 2.97, 1e-3);
    EXPECT_NEAR(kind.axles[0].track_m, CarModel::kTrack, 1e-3);
    EXPECT_EQ(kind.tire.radius_m, CarModel::kRadius);
    EXPECT_EQ(std::pair(kind.axles[0].driven, kind.axles[1].driven), std::pair(front, rear));
    // At its top speed, 90% of the power meets the drag and the rolling resistance.
    Rig rig(params, plane_level(1, 0, 16000));
    rig.run(100, {.throttle = 1});
    const double force =
        0.6125 * params.body.drag_area_m2 * square(rig.speed()) + 0.012 * 2000 * kGravity;
    EXPECT_NEAR(force * rig.speed(), 90e3, 5e3) << drive;
  }
  EXPECT_TRUE(read_text(folder.path("out/car-preview.png")).starts_with("\x89PNG"));
}

TEST_F(CarImport, FullLockAtSpeedNeitherRollsNorSpinsATallVehicle) {
  for (const CarBody body : {CarBody::kVan, CarBody::kFlatbed}) {
    Rig rig(import({.body = body}), plane_level(), {.speed = 28});
    for (const float steer : {1.0F, -1.0F, 0.0F}) {
      rig.run(1.5, {.throttle = 0.3F, .steer = steer}, [&] { ASSERT_GT(rig.up().z, 0.95); });
    }
    EXPECT_GT(rig.body().forward_speed(), 0.98 * rig.speed());
  }
}

TEST_F(CarImport, OptionsOverruleWhatIsFound) {
  const CarModel car;
  const Box body = look_bounds(import(car, "--forward -z --length 2.3").look->body);
  EXPECT_NEAR(body.max.x, (1.36 + 1) / 2, 0.01) << "its longer overhang is ahead";
  EXPECT_THAT(refusal_of([&] { import(car, "--scale 100"); }), HasSubstr("would be 460 m long"));
  EXPECT_THAT(refusal_of([&] { import(car, "--hide Cub"); }), HasSubstr("did you mean \"Cube\""));
  EXPECT_TRUE(import(car, "--hide Cylinder").look->generated_wheels);
  EXPECT_LT(ai_lap_time(imported), 1.25 * ai_lap_time("sedan"));
}

TEST_F(CarImport, ALevelInTheSameFolderIsLeftAlone) {
  converted(add_track_options, {folder.write("a.csv", "0,0\n300,0\n"), folder.path("out")}, "")
      ->finish_level();
  import({});
  import({.body = CarBody::kVan});
  EXPECT_TRUE(load_level(folder.path("out/level.toml")).course);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path("out")), {}), 3 + 4);
}

TEST_F(CarImport, TheHoodCameraIsJustOverTheHoodOrInFrontOfAFlatCab) {
  const VehicleParams sedan = import({});
  const Vec3 nose{look_bounds(sedan.look->body).max.x, 0, 0};
  const Vec3 camera = sedan.look->hood_camera.value() - nose;
  EXPECT_NEAR(camera.x, -0.9, 0.4);
  EXPECT_NEAR(camera.z - mix(0.7, 0.92, -camera.x / 1.3), 0.35, 0.05);
  const VehicleParams truck = import({.body = CarBody::kFlatbed});
  EXPECT_GT(truck.look->hood_camera.value().x, look_bounds(truck.look->body).max.x);
  EXPECT_NEAR(truck.look->hood_camera.value().z, 1.8, 0.3);
  const VehicleParams told =
      load_vehicle(sedan_with({}, "hood_camera_m = [1, 2, 3]\npaint = false"));
  EXPECT_EQ(told.look->hood_camera, (Vec3{1, 2, 3}));
  EXPECT_FALSE(told.look->paint);
}

}  // namespace
}  // namespace switchback::importer
