#include "client/desktop/screens/settings_page.h"

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <utility>
#include "client/desktop/ui/form_rows.h"
#include "client/desktop/ui/translation.h"
#include "common/core/error.h"

namespace switchback::desktop {
namespace {

using ui::tr;

template <class Enum>
std::function<void(int)> cycle(Enum& value) {
  return [&value](int direction) { value = cycled(value, direction, enum_names(value).size()); };
}

std::function<void(int)> step_between(double& value, double min, double max, double step) {
  return [=, &value](int direction) {
    // Divided, so that the file gets 0.3 and not 0.30000000000000004.
    value = std::clamp((std::round(value / step) + direction) / (1 / step), min, max);
  };
}

FormRow percent_row(std::string label, double& value, double min, double max) {
  return {.label = std::move(label),
          .value = fmt::format("{:.0f}%", 100 * value),
          .step = step_between(value, min, max, 0.1)};
}

std::string quality_title(Quality quality) {
  if (quality == Quality::kAuto) return tr("menu.settings.automatic");
  return quality == Quality::kLow ? tr("menu.settings.low") : tr("menu.settings.high");
}

FormRow switch_row(std::string label, bool& on) {
  return {.label = std::move(label),
          .value = on ? tr("menu.settings.on") : tr("menu.settings.off"),
          .step = [&on](int /*direction*/) { on = !on; }};
}

FormRow telemetry_row(std::string& address) {
  FormRow row{.label = tr("menu.settings.telemetry"),
              .value = tr("menu.settings.off"),
              .help = tr("menu.settings.telemetry_help"),
              .text = &address,
              .max_size = kMaxTypedText};
  try {
    if (!address.empty()) parse_telemetry_address(address);
  } catch (const InputError&) {
    row.help = tr("menu.settings.telemetry_wrong");
  }
  return row;
}

FormRow aid_row(std::string label, bool& off, std::string heading = "") {
  return {.heading = std::move(heading),
          .label = std::move(label),
          .value = off ? tr("menu.settings.off") : tr("menu.settings.on"),
          .help = tr("menu.settings.aids_help"),
          .step = [&off](int /*direction*/) { off = !off; }};
}

}  // namespace

FormPage settings_page(Settings& settings, std::function<void()> edit_bindings) {
  Aids& aids = settings.aids_off;
  Preferences& own = settings.preferences;
  FormRow force_feedback =
      percent_row(tr("menu.settings.force_feedback"), own.force_feedback, 0, 1);
  force_feedback.heading = tr("menu.settings.devices");
  return {tr("menu.home.settings"),
          {{.label = tr("menu.settings.language"),
            .value = tr("menu.settings.this_language"),
            .help = tr("menu.settings.language_help"),
            .step = cycle(settings.language)},
           {.label = tr("menu.settings.quality"),
            .value = quality_title(settings.quality),
            .help = tr("menu.settings.quality_help"),
            .step = cycle(settings.quality)},
           percent_row(tr("menu.settings.volume"), settings.volume, 0, 1),
           {.label = tr("menu.home.controls"), .primary = true, .accept = std::move(edit_bindings)},
           {.heading = tr("menu.settings.view"),
            .label = tr("menu.settings.field_of_view"),
            .value = fmt::format("{:.0f}°", own.field_of_view_deg),
            .step = step_between(own.field_of_view_deg, Preferences::kFieldOfViewRule.min,
                                 Preferences::kFieldOfViewRule.max, 2)},
           percent_row(tr("menu.settings.camera_distance"), own.camera_distance,
                       Preferences::kCameraDistanceRule.min, Preferences::kCameraDistanceRule.max),
           {.label = tr("menu.settings.speed"),
            .value = own.mph ? "mph" : "km/h",
            .step = [&own](int /*direction*/) { own.mph = !own.mph; }},
           aid_row(tr("menu.settings.steering_aid"), aids.steering, tr("menu.settings.aids")),
           aid_row(tr("menu.settings.abs"), aids.abs),
           aid_row(tr("menu.settings.traction_control"), aids.traction_control),
           aid_row(tr("menu.settings.stability_control"), aids.stability_control),
           force_feedback,
           switch_row(tr("menu.settings.invert_force_feedback"), own.invert_force_feedback),
           percent_row(tr("menu.settings.rumble"), own.rumble, 0, 1),
           telemetry_row(own.telemetry)}};
}

void apply_settings(const Settings& settings, ClientOptions& options) {
  options.language = settings.language;
  options.quality = settings.quality;
  options.volume = settings.volume;
  options.aids_off = settings.aids_off;
  options.preferences = settings.preferences;
}

}  // namespace switchback::desktop
