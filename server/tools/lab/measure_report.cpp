#include "server/tools/lab/measure_report.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "common/platform/log.h"

namespace switchback {
namespace {

struct ReportField {
  Measurement Measurements::* member;
  const char* key;
  const char* label;
  const char* unit;
  int decimals;
};

constexpr std::array<ReportField, 11> kReportFields{{
    {&Measurements::zero_to_100_kmh, "zero_to_100_kmh_s", "0 to 100 km/h", "s", 2},
    {&Measurements::top_speed, "top_speed_mps", "Top speed", "m/s", 1},
    {&Measurements::braking_distance, "braking_distance_m", "Braking from 100 km/h", "m", 1},
    {&Measurements::skidpad, "skidpad_g", "Skidpad", "g", 2},
    {&Measurements::turning_circle, "turning_circle_m", "Turning circle", "m", 2},
    {&Measurements::steepest_grade, "steepest_grade_percent", "Steepest grade", "%", 1},
    {&Measurements::ride_frequency, "ride_frequency_hz", "Ride frequency", "Hz", 2},
    {&Measurements::understeer_gradient, "understeer_gradient_deg_per_g", "Understeer gradient",
     "°/g", 2},
    {&Measurements::roll_gradient, "roll_gradient_deg_per_g", "Roll gradient", "°/g", 2},
    {&Measurements::yaw_response_time, "yaw_response_time_s", "Yaw response time", "s", 3},
    {&Measurements::yaw_overshoot, "yaw_overshoot_percent", "Yaw overshoot", "%", 1},
}};

std::string shown(const ReportField& figure, const Measurement& measured) {
  if (!measured.value) return fmt::format("{:>8} ({})", "none", measured.reason);
  std::string text = fmt::format("{:8.{}f} {}", *measured.value, figure.decimals, figure.unit);
  if (figure.member != &Measurements::top_speed) return text;
  return fmt::format("{} ({:.0f} km/h)", text, 3.6 * *measured.value);
}

}  // namespace

std::string table_report(const std::string& vehicle_name, const Measurements& all) {
  std::string table = printable(vehicle_name) + "\n";
  for (const ReportField& figure : kReportFields) {
    table += fmt::format("  {:22}{}\n", figure.label, shown(figure, all.*figure.member));
  }
  return table;
}

std::string json_report(const std::string& vehicle_name, const Measurements& all) {
  nlohmann::ordered_json json{{"format", 1}, {"vehicle", vehicle_name}};
  auto reasons = nlohmann::ordered_json::object();
  for (const ReportField& figure : kReportFields) {
    const Measurement& measured = all.*figure.member;
    if (measured.value) {
      json[figure.key] = std::round(*measured.value * 1e4) / 1e4;
    } else {
      json[figure.key] = nullptr;
      reasons[figure.key] = measured.reason;
    }
  }
  json["reasons"] = reasons;
  return json.dump(2) + "\n";
}

}  // namespace switchback
