#include "client/desktop/tools/network/plot.h"

#include <algorithm>
#include <cmath>

#include "client/desktop/ui/compact.h"

namespace switchback::desktop::network {
namespace {

constexpr float kHeading = 18;
constexpr double kLongestGap = 0.4;  // s that a line bridges
constexpr ImU32 kGround = IM_COL32(4, 8, 16, 190);

double round_up(double value) {
  const double decade = std::pow(10, std::floor(std::log10(value)));
  for (const double step : {1, 2, 5}) {
    if (value <= step * decade) return step * decade;
  }
  return 10 * decade;
}

}  // namespace

double Axis::share_of(double value) const {
  const double held = std::clamp(value, low, high);
  return logarithmic ? std::log(held / low) / std::log(high / low) : (held - low) / (high - low);
}

double Axis::value_at(double share) const {
  return logarithmic ? low * std::pow(high / low, share) : mix(low, high, share);
}

Axis fitted_axis(const std::deque<Reading>& readings, const Series& series, double least_high) {
  double low = 0;
  double high = least_high;
  for (const Reading& reading : readings) {
    const double value = series(reading).value_or(0);
    low = std::min(low, value);
    high = std::max(high, value);
  }
  return {low < 0 ? -round_up(-low) : 0, round_up(high)};
}

Plot::Plot(const std::deque<Reading>& readings, const Axis& axis, ImVec2 size)
    : readings_(readings), axis_(axis) {
  ImGui::Dummy(size);
  from_ = {ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y + kHeading};
  to_ = ImGui::GetItemRectMax();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(from_, to_, kGround, 3);
  if (!ImGui::IsItemHovered()) return;
  pointed_ = &*std::ranges::min_element(readings, {}, [&](const Reading& reading) {
    return std::abs(place(reading.time, axis.low).x - ImGui::GetMousePos().x);
  });
}

ImVec2 Plot::place(double time, double value) const {
  const double age = (readings_.back().time - time) / History::kSpan;
  return {static_cast<float>(mix(to_.x, from_.x, saturate(age))),
          static_cast<float>(mix(to_.y, from_.y, axis_.share_of(value)))};
}

void Plot::heading(std::string_view name, std::string_view value) const {
  if (pointed_ != nullptr) {
    ImGui::GetWindowDrawList()->AddLine(place(pointed_->time, axis_.low),
                                        place(pointed_->time, axis_.high), ui::kInk);
  }
  const float y = from_.y - kHeading / 2 - 1;
  ui::compact::write({from_.x, y}, 0, ui::kFaintInk, name);
  ui::compact::write({to_.x, y}, 1, pointed_ != nullptr ? ui::kAccent : ui::kInk, value);
}

void Plot::label(double value, std::string_view text, ImU32 ink) const {
  constexpr float kScale = 0.8F;
  const ImVec2 at{from_.x + 4, std::max(place(0, value).y - 7, from_.y + 7)};
  const float width = kScale * ui::text_size(ui::Font::kSmall, text).x;
  ImGui::GetWindowDrawList()->AddRectFilled({from_.x, at.y - 6}, {at.x + width + 3, at.y + 6},
                                            kGround, 3);
  ui::compact::write(at, 0, ink, text, kScale);
}

void Plot::rule(double value, ImU32 ink) const {
  const float y = place(0, value).y;
  ImGui::GetWindowDrawList()->AddLine({from_.x, y}, {to_.x, y}, ink);
}

void Plot::shade(const Series& from, const Series& to, ImU32 ink) const {
  double start = readings_.back().time - History::kSpan;
  for (const Reading& reading : readings_) {
    ImGui::GetWindowDrawList()->AddRectFilled(
        place(start, to(reading).value_or(axis_.high)),
        place(reading.time, from(reading).value_or(axis_.low)), ink);
    start = reading.time;
  }
}

void Plot::line(const Series& series, ImU32 ink, float thickness) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  double last = readings_.front().time;
  for (const Reading& reading : readings_) {
    const std::optional<double> value = series(reading);
    if (!value) continue;
    if (reading.time - last > kLongestGap) list.PathStroke(ink, 0, thickness);
    list.PathLineTo(place(reading.time, *value));
    last = reading.time;
  }
  list.PathStroke(ink, 0, thickness);
}

void Plot::bars(const Series& series, const std::function<ImU32(const Reading&)>& ink) const {
  for (const Reading& reading : readings_) {
    const std::optional<double> value = series(reading);
    if (!value) continue;
    const ImVec2 top = place(reading.time - History::kPeriod, *value);
    // Even none at all leaves a sliver, unlike no value.
    ImGui::GetWindowDrawList()->AddRectFilled({top.x, std::min(top.y, to_.y - 1.5F)},
                                              place(reading.time, axis_.low), ink(reading));
  }
}

}  // namespace switchback::desktop::network
