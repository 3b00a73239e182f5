// A strip chart, laid out as an item of a window. Time runs to the right, and ends at the present.
#pragma once

#include <imgui.h>

#include <deque>
#include <functional>
#include <optional>
#include <string_view>

#include "client/desktop/tools/network/network_history.h"

namespace switchback::desktop::network {

using Series = std::function<std::optional<double>(const NetworkSample&)>;

struct Axis {
  double low = 0;
  double high = 1;
  bool logarithmic = false;

  // From 0 at the bottom to 1 at the top, where a value beyond either stays.
  double share_of(double value) const;
  double value_at(double share) const;
};

// From 0, or from below if a value is, to the first of 1, 2, 5, 10... that is at least `min_high`
// and holds every value.
Axis fitted_axis(const std::deque<NetworkSample>& samples, const Series& series, double min_high);

class StripChart {
 public:
  // `samples` outlive it.
  StripChart(const std::deque<NetworkSample>& samples, const Axis& axis, ImVec2 size);

  // The one under the pointer, or null.
  const NetworkSample* hovered() const { return hovered_; }

  // Comes last, since it also marks the sample under the pointer.
  void heading(std::string_view name, std::string_view value) const;
  // At the left, just over the height of `value` if there is room.
  void label(double value, std::string_view text, ImU32 color) const;
  void rule(double value, ImU32 color) const;
  void shade(const Series& from, const Series& to, ImU32 color) const;
  // It breaks where there were no values for a while.
  void line(const Series& series, ImU32 color, float thickness = 1.5F) const;
  void bars(const Series& series, const std::function<ImU32(const NetworkSample&)>& color) const;

 private:
  ImVec2 place(double time, double value) const;

  const std::deque<NetworkSample>& samples_;
  Axis axis_;
  ImVec2 from_;  // the corners of the chart, under its heading
  ImVec2 to_;
  const NetworkSample* hovered_ = nullptr;
};

// All the charts of the network view, across the present window.
void draw_graphs(const NetworkHistory& history);

}  // namespace switchback::desktop::network
