#include "client/desktop/tools/network/strip_chart.h"

#include <algorithm>
#include <cmath>

#include "client/desktop/ui/compact.h"
#include "common/core/assert.h"

namespace switchback::desktop::network {
namespace {

constexpr float kHeading = 18;
constexpr double kMaxGap = 0.4;  // s that a line bridges
constexpr ImU32 kBackground = IM_COL32(4, 8, 16, 190);

double round_up(double value) {
  const double decade = std::pow(10, std::floor(std::log10(value)));
  for (const double step : {1, 2, 5}) {
    if (value <= step * decade) return step * decade;
  }
  return 10 * decade;
}

}  // namespace

double Axis::share_of(double value) const {
  const double clamped = std::clamp(value, low, high);
  return logarithmic ? std::log(clamped / low) / std::log(high / low)
                     : (clamped - low) / (high - low);
}

double Axis::value_at(double share) const {
  return logarithmic ? low * std::pow(high / low, share) : mix(low, high, share);
}

Axis fitted_axis(const std::deque<NetworkSample>& samples, const Series& series, double min_high) {
  double low = 0;
  double high = min_high;
  for (const NetworkSample& sample : samples) {
    const double value = series(sample).value_or(0);
    low = std::min(low, value);
    high = std::max(high, value);
  }
  return {low < 0 ? -round_up(-low) : 0, round_up(high)};
}

StripChart::StripChart(const std::deque<NetworkSample>& samples, const Axis& axis, ImVec2 size)
    : samples_(samples), axis_(axis) {
  SB_ASSERT(!samples.empty());
  ImGui::Dummy(size);
  from_ = {ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y + kHeading};
  to_ = ImGui::GetItemRectMax();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(from_, to_, kBackground, 3);
  if (!ImGui::IsItemHovered()) return;
  hovered_ = &*std::ranges::min_element(samples, {}, [&](const NetworkSample& sample) {
    return std::abs(place(sample.time, axis.low).x - ImGui::GetMousePos().x);
  });
}

ImVec2 StripChart::place(double time, double value) const {
  const double age = (samples_.back().time - time) / NetworkHistory::kSpan;
  return {static_cast<float>(mix(to_.x, from_.x, saturate(age))),
          static_cast<float>(mix(to_.y, from_.y, axis_.share_of(value)))};
}

void StripChart::heading(std::string_view name, std::string_view value) const {
  if (hovered_ != nullptr) {
    ImGui::GetWindowDrawList()->AddLine(place(hovered_->time, axis_.low),
                                        place(hovered_->time, axis_.high), ui::kTextColor);
  }
  const float y = from_.y - kHeading / 2 - 1;
  ui::compact::write({from_.x, y}, 0, ui::kFaintColor, name);
  ui::compact::write({to_.x, y}, 1, hovered_ != nullptr ? ui::kAccent : ui::kTextColor, value);
}

void StripChart::label(double value, std::string_view text, ImU32 color) const {
  constexpr float kScale = 0.8F;
  const ImVec2 at{from_.x + 4, std::max(place(0, value).y - 7, from_.y + 7)};
  const float width = kScale * ui::text_size(ui::Font::kSmall, text).x;
  ImGui::GetWindowDrawList()->AddRectFilled({from_.x, at.y - 6}, {at.x + width + 3, at.y + 6},
                                            kBackground, 3);
  ui::compact::write(at, 0, color, text, kScale);
}

void StripChart::rule(double value, ImU32 color) const {
  const float y = place(0, value).y;
  ImGui::GetWindowDrawList()->AddLine({from_.x, y}, {to_.x, y}, color);
}

void StripChart::shade(const Series& from, const Series& to, ImU32 color) const {
  double start = samples_.back().time - NetworkHistory::kSpan;
  for (const NetworkSample& sample : samples_) {
    ImGui::GetWindowDrawList()->AddRectFilled(place(start, to(sample).value_or(axis_.high)),
                                              place(sample.time, from(sample).value_or(axis_.low)),
                                              color);
    start = sample.time;
  }
}

void StripChart::line(const Series& series, ImU32 color, float thickness) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  double last = samples_.front().time;
  for (const NetworkSample& sample : samples_) {
    const std::optional<double> value = series(sample);
    if (!value) continue;
    if (sample.time - last > kMaxGap) list.PathStroke(color, 0, thickness);
    list.PathLineTo(place(sample.time, *value));
    last = sample.time;
  }
  list.PathStroke(color, 0, thickness);
}

void StripChart::bars(const Series& series,
                      const std::function<ImU32(const NetworkSample&)>& color) const {
  for (const NetworkSample& sample : samples_) {
    const std::optional<double> value = series(sample);
    if (!value) continue;
    const ImVec2 top = place(sample.time - NetworkHistory::kPeriod, *value);
    // Even none at all leaves a sliver, unlike no value.
    ImGui::GetWindowDrawList()->AddRectFilled({top.x, std::min(top.y, to_.y - 1.5F)},
                                              place(sample.time, axis_.low), color(sample));
  }
}

}  // namespace switchback::desktop::network
