// switchback-import vehicle: a model of a car becomes a vehicle that drives.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "common/content/load.h"
#include "common/platform/log.h"
#include "server/tools/import/job/glb_writer.h"
#include "server/tools/import/job/subcommand.h"
#include "server/tools/import/vehicle/car_design.h"

namespace switchback::importer {
namespace {

// Lengths in meters, from a kart's to a bus's.
constexpr double kShortestCar = 1.5;
constexpr double kLongestCar = 19;
constexpr double kUsualCar = 4.5;

struct VehicleOptions {
  ModelParams model;
  std::optional<double> length;
  std::optional<double> mass;
  std::optional<double> power_kw;
  DrivenAxles drive = DrivenAxles::kRear;
};

gltf::VehicleMeshes classify(gltf::Scene& scene, const ModelParams& params, ImportJob& job) {
  if (params.forward && params.up &&
      dot(gltf::direction_of(*params.forward), gltf::direction_of(*params.up)) != 0)
    throw InputError("--forward: lies along the same axis as --up");
  std::vector<Problem> problems;
  gltf::VehicleMeshes model =
      gltf::classify_parts(scene, params, {.wheels = 4, .is_car = true}, problems);
  if (!problems.empty()) throw InputError("--hide: " + problems.front().reason);
  if (model.body.empty()) job.refuse("has nothing but wheels, or nothing that can be seen");
  job.assume(fmt::format("its {} is forward and its {} is up (--forward, --up)",
                         gltf::axis_name(model.axes.forward), gltf::axis_name(model.axes.up)));
  if (model.wheels.size() < 2) job.assume("it has no set of wheels, so their places are guessed");
  return model;
}

// Meters in one unit. A width tells units apart better than a length, which varies more.
double choose_scale(const CarMeasures& car, const VehicleOptions& options, ImportJob& job) {
  if (options.model.scale) return *options.model.scale;
  if (options.length) return *options.length / car.size.x;
  for (const auto& [name, unit] :
       {std::pair{"a meter", 1.0}, {"a centimeter", 0.01}, {"a millimeter", 0.001}}) {
    const Vec3 size = car.size * unit;
    if (size.x < kShortestCar || size.x > kLongestCar || size.y < 1 || size.y > 3.2) continue;
    job.assume(
        fmt::format("its unit is {}, so it is {:.2f} m long (--length, --scale)", name, size.x));
    return unit;
  }
  const double scale = std::clamp(kUsualCar / car.size.x, 1.7 / car.size.y, 2.5 / car.size.y);
  job.assume(fmt::format("it is in no usual unit, so it is made {:.2f} m long (--length, --scale)",
                         scale * car.size.x));
  return scale;
}

void check_measures(const CarMeasures& car, const ImportJob& job) {
  if (car.size.x < 1 || car.size.x > 30)
    job.refuse(fmt::format("would be {:.3g} m long, and must be from 1 to 30 m; give --length",
                           car.size.x));
  const bool is_single_track = std::ranges::all_of(
      car.axles, [&](const AxleMeasures& axle) { return axle.track < car.wheel_radius; });
  if (car.axles.size() < 2 || car.axles.size() > kMaxWheels / 2 || is_single_track) {
    job.refuse(
        fmt::format("has {}, so it is no car or truck; name it in the [model] table of a vehicle "
                    "file of its kind",
                    is_single_track        ? "its wheels in one line"
                    : car.axles.size() < 2 ? "one axle"
                                           : "too many axles"));
  }
}

void write_model(gltf::VehicleMeshes model, const gltf::Scene& scene, ImportJob& job) {
  const bool has_wheels = !model.wheels.empty();
  std::vector<GlbNode> nodes;
  nodes.push_back({"body", std::move(model.body)});
  for (gltf::ModelWheel& wheel : model.wheels)
    nodes.push_back({fmt::format("wheel {}", nodes.size()), std::move(wheel.parts)});
  TomlWriter& file = job.toml();
  file.table("model");
  file.text("file", job.add_file(short_name(job.source()) + "-model.glb",
                                 write_glb(std::move(nodes), scene.materials)));
  file.number("scale", 1);
  file.text("forward", "+z");
  file.text("up", "+y");
  file.text("collision", "convex");
  file.flag("paint", true);
  if (!has_wheels) file.flag("generated_wheels", true);
}

void import_vehicle(const VehicleOptions& options, ImportJob& job) {
  job.progress().start("reading the model");
  gltf::Scene scene = gltf::read_vehicle_scene(job.source());
  for (const std::string& warning : scene.warnings) log::warning("{}: {}", job.source(), warning);
  gltf::VehicleMeshes model = classify(scene, options.model, job);
  const CarMeasures drawn = measure_car(model);
  if (std::min({drawn.size.x, drawn.size.y, drawn.size.z}) <= 0.01 * length(drawn.size))
    job.refuse("is flat, so it is no car or truck");
  const double scale = choose_scale(drawn, options, job);
  gltf::transform_all(model, {{}, {kForward * scale, kLeft * scale, kUp * scale}});

  CarDesign car{.measures = measure_car(model), .drive = options.drive};
  check_measures(car.measures, job);
  car.mass = options.mass.value_or(usual_mass(car.measures));
  if (!options.mass) job.assume(fmt::format("it weighs {:g} kg (--mass)", car.mass));
  car.power = options.power_kw ? 1000 * *options.power_kw : usual_power(car.mass);
  if (!options.power_kw) job.assume(fmt::format("it has {:g} kW (--power)", car.power / 1000));
  const std::vector<AxleMeasures>& axles = car.measures.axles;
  job.progress().start(
      fmt::format("fitting {} axles: a wheelbase of {:.2f} m, a track of {:.2f} m and a wheel "
                  "radius of {:.2f} m",
                  axles.size(), axles.front().x - axles.back().x, axles.front().track,
                  car.measures.wheel_radius));
  write_car(car, job.toml());
  write_model(std::move(model), scene, job);
}

void add_axis_option(CommandLine& command, const char* flag, std::optional<ModelAxis>& axis,
                     const char* help) {
  CommandLine::Choices<std::optional<ModelAxis>> choices;
  for (const std::string_view name : enum_names(ModelAxis{}))
    choices.emplace_back(name, static_cast<ModelAxis>(choices.size()));
  command.choice(flag, axis, choices, help);
}

}  // namespace

Import add_vehicle_options(CommandLine& command) {
  const auto options = std::make_shared<VehicleOptions>();
  command.number("--mass", options->mass, 50, 60'000, "Its mass").value_name("KG");
  command.number("--power", options->power_kw, 1, 2000, "Its engine's power; 100 hp is 75 kW")
      .value_name("KW");
  command.choice(
      "--drive", options->drive,
      {{"front", DrivenAxles::kFront}, {"rear", DrivenAxles::kRear}, {"all", DrivenAxles::kAll}},
      "The wheels that are driven");
  const auto length =
      command.number("--length", options->length, 1, 30, "Scales the model to this length")
          .value_name("METERS");
  command.number("--scale", options->model.scale, 1e-9, 1e6, "Meters in one unit of the model")
      .excludes(length);
  add_axis_option(command, "--forward", options->model.forward,
                  "The model's axis that points ahead");
  add_axis_option(command, "--up", options->model.up, "The model's axis that points up");
  command.text("--hide", options->model.hide, "A node to leave out. May be repeated")
      .value_name("NAME");
  return [options](ImportJob& job) { import_vehicle(*options, job); };
}

}  // namespace switchback::importer
