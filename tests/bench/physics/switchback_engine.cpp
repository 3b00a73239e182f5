// The shipped sedan in the World that the server steps.
#include <algorithm>

#include "common/content/load.h"
#include "common/platform/task_scheduler.h"
#include "common/sim/world.h"
#include "tests/bench/physics/trial.h"

namespace switchback::bench {
namespace {

constexpr float kUnderMesh = -20;  // m; every level has some terrain

std::shared_ptr<const Level> level_of(const Scene& scene) {
  Level level{
      .name = "bench", .sleep = false, .surfaces = {{.name = "road"}}, .terrain = scene.terrain};
  if (scene.kind == SceneKind::kMesh) {
    level.scenery = mesh_of(scene.terrain);
    level.terrain = plane_grid(scene.terrain.size());
    std::ranges::fill(level.terrain.heights, kUnderMesh);
  }
  return std::make_shared<Level>(std::move(level));
}

VehicleParams bench_vehicle() {
  VehicleParams sedan = load_vehicle("sedan");
#ifdef FULL_MODEL
  auto& own = std::get<WheeledParams>(sedan.kind);
  own.tire.model = TireModel::kMagicFormula;
  own.tire.magic_formula = {.rbx1 = 13, .rbx2 = -13, .pky6 = -1, .rby1 = 7, .rby2 = 9, .qdz1 = 0.1};
  own.tire.vertical_rate_n_per_m = 250000;
  own.tire.relaxation_length_m = 0.4;
  for (AxleParams& axle : own.axles) {
    axle.tire.reset();
    axle.unsprung_mass_kg = 40;
    axle.camber_gain_deg_per_m = -20;
    axle.roll_center_height_m = 0.08;
    axle.anti_dive = axle.anti_squat = 0.3;
    axle.spring_progression_n_per_m2 = 30000;
  }
  own.drivetrain.stability_control = true;
#endif
  return sedan;
}

class SwitchbackEngine final : public Engine {
 public:
  explicit SwitchbackEngine(const Scene& scene)
      : world_(level_of(scene), kTickRate), model_(world_.add_model(bench_vehicle())) {
    world_.set_workers(std::make_shared<TaskScheduler>(scene.threads));
    for (std::size_t car = 0; car < scene.places.size(); ++car) {
      world_.apply(
          Spawn{id_of(car), model_, {scene.places[car], scene.headings[car], scene.speed}});
      if (scene.kind != SceneKind::kOverturned) continue;
      const BodyParams& shape = world_.params(model_).body;
      const double to_roof = shape.size_m.z - shape.center_of_mass_height_m;
      const Pose pose = start_pose(scene, car, to_roof + 0.15);
      VehicleState state = *world_.find(id_of(car));
      state.body = {.position = pose.position, .orientation = pose.orientation};
      world_.put(state);
    }
  }

  void step(std::span<const Controls> controls) override {
    const double max_steer = world_.spec(model_).max_steer;
    for (std::size_t car = 0; car < controls.size(); ++car) {
      world_.set_input(id_of(car),
                       {.throttle = static_cast<float>(controls[car].throttle),
                        .steer = static_cast<float>(-controls[car].steer_angle / max_steer)});
    }
    world_.step();
  }

  BodyState body(std::size_t car) const override { return world_.state().vehicles[car].body; }

 private:
  static VehicleId id_of(std::size_t car) { return static_cast<VehicleId>(car + 1); }

  World world_;
  ModelId model_;
};

}  // namespace
}  // namespace switchback::bench

int main(int argc, char** argv) {
  using namespace switchback::bench;
  return run_trial(argc, argv,
                   [](const Scene& scene) { return std::make_unique<SwitchbackEngine>(scene); });
}
