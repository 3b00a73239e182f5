#include "client/desktop/tools/tuning/basic_settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

namespace switchback::desktop {
namespace {

// A number, and the rule of the key that holds it.
struct RuledNumber {
  double* number;
  const Rule* rule;
};

void collect_numbers(FieldNode& node, const Rule& rule, std::vector<RuledNumber>& found) {
  if (node.type == FieldNode::Type::kReal) found.push_back({&node.number, &rule});
  for (FieldNode& child : node.children)
    collect_numbers(node.is_curve() ? child.children[1] : child, rule, found);
}

std::vector<FieldNode*> axles_of_half(FieldNode& vehicle, bool front) {
  std::vector<FieldNode*> half;
  FieldNode* axles = vehicle.find("axle");
  if (axles == nullptr) return half;
  double middle = 0;
  for (FieldNode& axle : axles->children)
    middle += axle.find("x_m")->number / static_cast<double>(axles->children.size());
  for (FieldNode& axle : axles->children) {
    if ((axle.find("x_m")->number > middle) == front) half.push_back(&axle);
  }
  return half;
}

void follow_path(FieldNode& node, std::string_view path, std::vector<RuledNumber>& found) {
  if (path.empty()) return collect_numbers(node, node.rule, found);
  if (node.type != FieldNode::Type::kTable) {
    for (FieldNode& item : node.children) follow_path(item, path, found);
    return;
  }
  const std::string_view key = path.substr(0, path.find('.'));
  const std::string_view rest = path.substr(std::min(key.size() + 1, path.size()));
  if (key == "front" || key == "rear") {
    for (FieldNode* axle : axles_of_half(node, key == "front")) follow_path(*axle, rest, found);
  } else if (FieldNode* child = node.find(key)) {
    follow_path(*child, rest, found);
  }
}

std::vector<RuledNumber> numbers_at(FieldNode& vehicle, std::string_view path) {
  std::vector<RuledNumber> found;
  follow_path(vehicle, path, found);
  return found;
}

}  // namespace

std::span<const BasicSetting> basic_settings() {
  static const std::vector<BasicSetting> kSettings{
      {"tuning.basic.power",
       {"engine.torque_rpm_nm", "motor.torque_nm", "tracks.torque_nm", "fans.thrust_n",
        "propeller.thrust_n", "rotor.thrust_ratio", "gearbox.clutch_nm"}},
      {"tuning.basic.mass", {"body.mass_kg", "body.inertia_kgm2"}, 2, "kg"},
      {"tuning.basic.center_of_mass", {"body.center_of_mass_height_m"}, 1.5, "cm", 0.01},
      {"tuning.basic.front_grip",
       {"front.left.lateral_factor", "front.right.lateral_factor", "front.left.longitudinal_factor",
        "front.right.longitudinal_factor"},
       1.5},
      {"tuning.basic.rear_grip",
       {"rear.left.lateral_factor", "rear.right.lateral_factor", "rear.left.longitudinal_factor",
        "rear.right.longitudinal_factor"},
       1.5},
      {"tuning.basic.front_springs", {"front.spring_n_per_m"}, 2, "N/mm", 1000},
      {"tuning.basic.rear_springs", {"rear.spring_n_per_m"}, 2, "N/mm", 1000},
      {"tuning.basic.dampers",
       {"axle.damper_ns_per_m", "axle.bump_damper_ns_per_m", "axle.rebound_damper_ns_per_m",
        "axle.damper_mps_n"}},
      {"tuning.basic.anti_roll", {"axle.anti_roll_n_per_m"}},
      {"tuning.basic.final_drive", {"gearbox.final_drive"}, 1.5, ": 1"},
      {"tuning.basic.top_speed", {"motor.top_speed_mps"}, 1.5},
      {"tuning.basic.brakes", {"axle.brake_nm"}},
      {"tuning.basic.steering_lock", {"axle.max_steer_deg"}, 1.5, "°"},
  };
  return kSettings;
}

std::optional<double> value_of(const BasicSetting& setting, FieldNode& vehicle) {
  for (const std::string_view path : setting.paths) {
    double greatest = 0;
    for (const RuledNumber& each : numbers_at(vehicle, path))
      greatest = std::max(greatest, std::abs(*each.number));
    if (greatest > 0) return greatest;
  }
  return std::nullopt;
}

void scale(const BasicSetting& setting, FieldNode& vehicle, double factor) {
  for (const std::string_view path : setting.paths) {
    for (const auto& [number, rule] : numbers_at(vehicle, path)) {
      // Rounding drops the arithmetic's error, so that going back to 100% gives the original.
      const std::string rounded = fmt::format("{:.9g}", *number * factor);
      *number = std::clamp(std::strtod(rounded.c_str(), nullptr), rule->min, rule->max);
    }
  }
}

}  // namespace switchback::desktop
