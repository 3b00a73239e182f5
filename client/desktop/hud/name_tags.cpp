// Name tags over vehicles, each with a dot of its vehicle's paint.
#include <map>
#include <utility>

#include "client/desktop/hud/hud.h"
#include "client/desktop/ui/theme.h"

namespace switchback::desktop::ui {
namespace {

constexpr double kTagRange = 90;    // m
constexpr double kFadeLength = 20;  // m, at the end of that
constexpr float kHalfHeight = 10;
constexpr float kDotRadius = 4;

ImU32 faded(ImU32 color, double opacity) {
  const auto alpha = static_cast<ImU32>(opacity * (color >> IM_COL32_A_SHIFT));
  return (color & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

void draw_tag(const NameTag& tag, ImVec2 at, float half_width, double opacity) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const float left = at.x - half_width;
  list.AddRectFilled({left, at.y - kHalfHeight}, {at.x + half_width, at.y + kHalfHeight},
                     faded(kPanel, opacity), kHalfHeight);
  list.AddCircleFilled({left + kHalfHeight, at.y}, kDotRadius,
                       faded(to_im_color(tag.color), opacity));
  draw_text(Font::kSmall, {left + 2 * kHalfHeight, at.y}, 0, faded(kTextColor, opacity), tag.names);
}

}  // namespace

std::vector<NameTag> name_tags(const HudFrame& frame, VehicleId own) {
  constexpr double kClearance = 0.3;  // m
  std::map<VehicleId, std::string> occupants;
  for (const PlayerView& player : frame.players) {
    if (player.vehicle == own || frame.visuals.find(player.vehicle) == nullptr) continue;
    std::string& names = occupants[player.vehicle];
    names += (names.empty() ? "" : ", ") + frame.values.name_of(player);
  }
  std::vector<NameTag> tags;
  for (auto& [id, names] : occupants) {
    const PosedVehicle& vehicle = *frame.visuals.find(id);
    const double roof = frame.world.spec(vehicle.state.model).chassis.max.z;
    tags.push_back(
        {vehicle.state.body.position + kUp * (roof + kClearance), std::move(names), vehicle.paint});
  }
  return tags;
}

void draw_name_tags(const View& view, std::vector<NameTag> tags) {
  const auto range = [&](const NameTag& tag) { return distance(tag.point, view.eye.origin); };
  std::ranges::sort(tags, {}, range);
  std::vector<std::pair<ImVec2, float>> drawn;  // the middle and half the width of each
  for (const NameTag& tag : tags) {
    const std::optional<ImVec2> place = on_screen(view, tag.point);
    if (!place || range(tag) > kTagRange) continue;
    const ImVec2 at{place->x, place->y - 12};
    const float half_width = text_size(Font::kSmall, tag.names).x / 2 + 1.5F * kHalfHeight;
    const bool hidden = std::ranges::any_of(drawn, [&](const auto& other) {
      return std::abs(at.x - other.first.x) < half_width + other.second &&
             std::abs(at.y - other.first.y) < 2 * kHalfHeight;
    });
    if (hidden) continue;
    drawn.emplace_back(at, half_width);
    draw_tag(tag, at, half_width, saturate((kTagRange - range(tag)) / kFadeLength));
  }
}

}  // namespace switchback::desktop::ui
