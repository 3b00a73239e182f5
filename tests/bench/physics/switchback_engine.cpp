// The shipped vehicles in the World that the server steps.
#include <algorithm>
#include <array>
#include <cmath>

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

VehicleParams bench_sedan() {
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

// Of `mixed`, in turn. The trailer is hitched to the next.
constexpr std::array kMixedVehicles{"trailer", "truck",      "sedan", "motorcycle",
                                    "tank",    "hovercraft", "crane", "striker"};

class SwitchbackEngine final : public Engine {
 public:
  explicit SwitchbackEngine(const Scene& scene)
      : world_(level_of(scene), kTickRate), is_mixed_(scene.kind == SceneKind::kMixed) {
    world_.set_workers(std::make_shared<TaskScheduler>(scene.threads));
    if (is_mixed_) {
      for (const char* name : kMixedVehicles)
        models_.push_back(world_.add_model(load_vehicle(name)));
    } else {
      models_.push_back(world_.add_model(bench_sedan()));
    }
    for (std::size_t car = scene.places.size(); car-- > 0;) {
      const ModelId model = models_[car % models_.size()];
      const bool is_towed = is_mixed_ && model == models_[0] && car + 1 < scene.places.size();
      const Vec2 place = is_towed ? scene.places[car + 1] + world_.spec(models_[1]).hitch->xy() -
                                        world_.spec(model).coupler->xy()
                                  : scene.places[car];
      world_.apply(Spawn{id_of(car), model, {place, scene.headings[car], scene.speed}});
      if (is_towed) world_.apply(Tow{id_of(car), {id_of(car + 1)}});
      if (scene.kind == SceneKind::kOverturned) overturn(scene, car);
    }
  }

  void step(std::span<const Controls> controls) override {
    // A tank and a hovercraft have no angle of steering.
    const double max_steer = is_mixed_ ? 0.5 : world_.spec(models_[0]).max_steer;
    Input input;
    if (is_mixed_) {  // turrets and arms swing to and fro, and boosts come in bursts
      input.aim_yaw = input.arm_right =
          static_cast<float>(0.5 * std::sin(static_cast<double>(world_.tick()) / kTickRate));
      input.boost = world_.tick() % kTickRate < 3;
    }
    for (std::size_t car = 0; car < controls.size(); ++car) {
      input.throttle = static_cast<float>(controls[car].throttle);
      input.steer = static_cast<float>(-controls[car].steer_angle / max_steer);
      world_.set_input(id_of(car), input);
    }
    world_.step();
  }

  BodyState body(std::size_t car) const override { return world_.state().vehicles[car].body; }

 private:
  static VehicleId id_of(std::size_t car) { return static_cast<VehicleId>(car + 1); }

  void overturn(const Scene& scene, std::size_t car) {
    const BodyParams& shape = world_.params(models_[0]).body;
    const double to_roof = shape.size_m.z - shape.center_of_mass_height_m;
    const Pose pose = start_pose(scene, car, to_roof + 0.15);
    VehicleState state = *world_.find(id_of(car));
    state.body = {.position = pose.position, .orientation = pose.orientation};
    world_.put(state);
  }

  World world_;
  bool is_mixed_;
  std::vector<ModelId> models_;
};

}  // namespace
}  // namespace switchback::bench

int main(int argc, char** argv) {
  using namespace switchback::bench;
  return run_trial(argc, argv,
                   [](const Scene& scene) { return std::make_unique<SwitchbackEngine>(scene); });
}
