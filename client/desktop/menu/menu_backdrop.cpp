#include "client/desktop/menu/menu_backdrop.h"

#include <algorithm>

#include "client/visuals/mesh_builder.h"
#include "common/content/load.h"
#include "proto/values/driver_paint.h"

namespace switchback::desktop {
namespace {

constexpr double kTurnRate = 0.3;   // rad/s
constexpr double kDeck = 0.04;      // the turntable's height, over its radius
constexpr double kEaseTime = 0.15;  // s
constexpr double kEmptyRadius = 3;  // m

// The camera looks north, with the sun behind its left shoulder.
constexpr std::string_view kBackdropLevel = R"(format = 1
name = "Showroom"
patch = [
  { center_m = [0, 0], size_m = [20, 20], corner_radius_m = 10, surface = "dirt" },
  { center_m = [35, 62], size_m = [60, 24], corner_radius_m = 12, raise_m = -3, bank_m = 18 },
  { center_m = [-75, 120], size_m = [20, 10], corner_radius_m = 5, raise_m = 17, bank_m = 65 },
  { center_m = [-25, 215], size_m = [6, 6], corner_radius_m = 3, raise_m = 44, bank_m = 85 },
  { center_m = [50, 240], size_m = [30, 4], corner_radius_m = 2, raise_m = 30, bank_m = 70 },
  { center_m = [105, 165], size_m = [14, 14], corner_radius_m = 7, raise_m = 20, bank_m = 65 },
  { center_m = [-150, 210], size_m = [30, 10], corner_radius_m = 5, raise_m = 38, bank_m = 90 },
  { center_m = [190, 220], size_m = [20, 20], corner_radius_m = 10, raise_m = 42, bank_m = 90 },
]
water = [{ center_m = [35, 62], size_m = [100, 64], height_m = -0.4 }]
# Keeps trees out of the view.
route = [{ name = "glade", points_m = [[0, -80], [0, -8], [5, 25], [14, 60]], width_m = 24 }]

[terrain]
size_m = [576, 576]
cell_m = 3
surface = "grass"
)";

// Of radius 1.
SharedMesh make_turntable() {
  constexpr int kSides = 64;
  const auto ring = [](double radius, double z) { return circle(kUp * z, kUp, radius, kSides); };
  const Material deck{.color = {58, 63, 76}, .gloss = 60};
  const FaceMaterials curb = [&](std::size_t band, std::size_t point) {
    const bool amber = point / 2 % 2 == 0;
    return band < 2 ? Material{.color = amber ? Color{255, 200, 80} : Color{240, 240, 236}} : deck;
  };
  MeshBuilder builder;
  builder.loft({ring(1.08, -kDeck), ring(1.06, kDeck / 2), ring(1, kDeck), ring(0.5, kDeck)}, curb,
               deck);
  return builder.finish();
}

View view_of(double radius, double aspect, double covered) {
  View view{.field_of_view = radians(36), .aspect = aspect};
  const Vec2 half = view.half_extent();
  const double range = radius * std::max(3.3, 1.36 / (half.x * std::max(1 - covered, 0.3)));
  const Vec3 aside{-covered * half.x * range, 0, 0};
  // The eye stays over the middle line and turns, so that the hills keep their places.
  view.eye = looking_at({0, -range, 0.2 * range}, aside + kUp * (0.5 * radius));
  return view;
}

}  // namespace

MenuBackdrop::MenuBackdrop(const Library& library)
    : library_(library),
      level_(std::make_shared<const Level>(parse_level(kBackdropLevel, "showroom"))),
      world_(level_),
      turntable_(make_turntable()) {}

Scene MenuBackdrop::build_scene(const std::string& vehicle, int paint, double now, double aspect,
                                double covered) {
  if (!opened_at_) opened_at_ = now;
  const double time = now - *opened_at_;
  const VehicleState* state = state_of(vehicle);
  const double radius = state == nullptr ? kEmptyRadius : 1.1 * world_.spec(state->model).radius;
  const double share = radius_ == 0 ? 1 : 1 - std::exp((last_time_ - time) / kEaseTime);
  radius_ = mix(radius_, radius, share);
  last_time_ = time;

  const Quat turn = from_roll_pitch_yaw(0, 0, radians(-150) + kTurnRate * time);
  Scene scene{.level = level_, .time = time, .view = view_of(radius_, aspect, covered)};
  scene.solids.push_back({turntable_, {{}, turn}, Vec3{1, 1, 1} * radius_});
  if (state == nullptr) return scene;

  ShownVehicle shown{.state = *state};
  shown.state.body.orientation = turn * state->body.orientation;
  shown.before = shown.state;
  visuals_.pose(world_, std::span(&shown, 1), {});
  GameValues paints;
  if (paint != 0) paints.put(of_vehicle(state->id), DriverPaint{paint});
  visuals_.apply_paints(paints);
  const std::size_t first = scene.solids.size();
  visuals_.add_vehicles(world_, scene);
  // The world has no turntable, so the vehicle was posed on the ground.
  for (MeshInstance& instance : std::span(scene.solids).subspan(first))
    instance.pose.position.z += kDeck * radius_;
  return scene;
}

const VehicleState* MenuBackdrop::state_of(const std::string& vehicle) {
  const LibraryItem* item = library_.find(vehicle);
  const std::pair key(vehicle, item != nullptr ? item->stamp : FileStamp{});
  if (const auto found = states_.find(key); found != states_.end()) return &found->second;
  const bool is_own = item != nullptr && item->vehicle;
  if (!is_own && vehicle_path(vehicle)) return nullptr;
  const auto id = static_cast<VehicleId>(states_.size() + 1);  // which sets its paint
  world_.apply(Spawn{id, world_.add_model(is_own ? *item->vehicle : load_vehicle(vehicle)), {}});
  const VehicleState& state = states_[key] = *world_.find(id);
  world_.apply(Despawn{id});
  return &state;
}

}  // namespace switchback::desktop
