#include "client/desktop/tools/tuning/field_editor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop {
namespace {

using Type = FieldNode::Type;

constexpr float kValueWidth = 150;
constexpr float kPlotHeight = 110;
constexpr float kPlotInset = 12;
constexpr float kGrabRadius = 9;  // the radius within which a point can be picked up

// To four significant digits, so that a saved file stays readable.
double round_for_saving(double value) {
  return std::strtod(fmt::format("{:.4g}", value).c_str(), nullptr);
}

double& x_of(FieldNode& point) { return point.children[0].number; }
double& y_of(FieldNode& point) { return point.children[1].number; }

// Maps the curve's values to the screen.
struct CurveAxes {
  Vec2 low;
  Vec2 high;
  ImVec2 corner;  // bottom left
  ImVec2 size;

  ImVec2 place(FieldNode& point) const {
    return {corner.x + size.x * static_cast<float>((x_of(point) - low.x) / (high.x - low.x)),
            corner.y - size.y * static_cast<float>((y_of(point) - low.y) / (high.y - low.y))};
  }
  Vec2 value(ImVec2 at) const {
    return {low.x + (high.x - low.x) * (at.x - corner.x) / size.x,
            low.y + (high.y - low.y) * (corner.y - at.y) / size.y};
  }
};

// The scale holds still during a drag, or the point would run from the pointer.
CurveAxes fit_axes(FieldNode& curve, ImVec2 from, ImVec2 to) {
  Vec2 low;
  Vec2 high;
  for (FieldNode& point : curve.children) {
    low = {std::min(low.x, x_of(point)), std::min(low.y, y_of(point))};
    high = {std::max(high.x, x_of(point)), std::max(high.y, y_of(point))};
  }
  high = {high.x > low.x ? high.x : low.x + 1, high.y > low.y ? high.y : low.y + 1};
  high.y += 0.25 * (high.y - low.y);
  ImGuiStorage& storage = *ImGui::GetStateStorage();
  const bool dragging = storage.GetBool(ImGui::GetID("dragging"));
  for (const auto& [name, bound] :
       {std::pair{"left", &low.x}, {"right", &high.x}, {"bottom", &low.y}, {"top", &high.y}}) {
    if (!dragging) storage.SetFloat(ImGui::GetID(name), static_cast<float>(*bound));
    *bound = storage.GetFloat(ImGui::GetID(name));
  }
  return {low,
          high,
          {from.x + kPlotInset, to.y - kPlotInset},
          {to.x - from.x - 2 * kPlotInset, to.y - from.y - 2 * kPlotInset}};
}

void move_point(FieldNode& curve, std::size_t index, Vec2 to) {
  std::vector<FieldNode>& points = curve.children;
  const double x = std::clamp(round_for_saving(to.x), curve.rule.min, curve.rule.max);
  if ((index == 0 || x > x_of(points[index - 1])) &&
      (index + 1 == points.size() || x < x_of(points[index + 1]))) {
    x_of(points[index]) = x;
  }
  y_of(points[index]) = std::clamp(round_for_saving(to.y), curve.rule.min, curve.rule.max);
}

// A plot whose points can be dragged, and keep their order. Returns whether one moved.
bool drag_curve(FieldNode& curve) {
  const ImVec2 from = ImGui::GetCursorScreenPos();
  const ImVec2 to{from.x + ImGui::GetContentRegionAvail().x, from.y + kPlotHeight};
  const CurveAxes axes = fit_axes(curve, from, to);
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(from, to, IM_COL32(255, 255, 255, 16), 5);
  list.PushClipRect(from, to, true);
  bool moved = false;
  bool dragging = false;
  for (std::size_t i = 0; i < curve.children.size(); ++i) {
    const ImVec2 at = axes.place(curve.children[i]);
    if (i > 0) list.AddLine(axes.place(curve.children[i - 1]), at, ui::kAccent, 2);
    ImGui::SetCursorScreenPos(
        {std::clamp(at.x, from.x + kGrabRadius, to.x - kGrabRadius) - kGrabRadius,
         std::clamp(at.y, from.y + kGrabRadius, to.y - kGrabRadius) - kGrabRadius});
    ImGui::PushID(static_cast<int>(i));
    ImGui::InvisibleButton("point", {2 * kGrabRadius, 2 * kGrabRadius});
    ImGui::PopID();
    dragging = dragging || ImGui::IsItemActive();
    list.AddCircleFilled(at, ImGui::IsItemHovered() || ImGui::IsItemActive() ? 6 : 4,
                         ui::kTextColor);
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2)) {
      move_point(curve, i, axes.value(ImGui::GetMousePos()));
      moved = true;
    }
  }
  list.PopClipRect();
  ImGui::GetStateStorage()->SetBool(ImGui::GetID("dragging"), dragging);
  ImGui::SetCursorScreenPos(from);
  ImGui::Dummy({to.x - from.x, kPlotHeight});
  return moved;
}

bool matches(const FieldNode& node, std::string_view filter) {
  const bool unchecked = node.type == Type::kOptional && node.children.empty();
  return node.key.find(filter) != std::string_view::npos ||
         (unchecked && matches(*node.blank, filter)) ||
         std::ranges::any_of(node.children, [&](const auto& one) { return matches(one, filter); });
}

bool edit_number(FieldNode& node) {
  const bool whole = node.type == Type::kWhole;
  // A drag of 200 units changes it by about its own size.
  const double min_size = std::min(0.2, (node.rule.max / 2 - node.rule.min / 2) / 10);
  const double speed = whole ? 0.05 : std::max(std::abs(node.number), min_size) / 200;
  const bool changed =
      ImGui::DragScalar("##number", ImGuiDataType_Double, &node.number, static_cast<float>(speed),
                        nullptr, nullptr, whole ? "%.0f" : "%.6g");
  if (!changed) return false;
  if (!ImGui::GetIO().WantTextInput) node.number = round_for_saving(node.number);
  if (!std::isfinite(node.number)) node.number = 0;
  node.number =
      std::clamp(whole ? std::round(node.number) : node.number, node.rule.min, node.rule.max);
  return true;
}

bool edit_choice(FieldNode& node) {
  const auto chosen = static_cast<std::size_t>(node.number);
  if (!ImGui::BeginCombo("##choice", std::string(node.choices[chosen]).c_str())) return false;
  for (std::size_t i = 0; i < node.choices.size(); ++i) {
    if (ImGui::Selectable(std::string(node.choices[i]).c_str(), i == chosen)) {
      node.number = static_cast<double>(i);
    }
  }
  ImGui::EndCombo();
  return node.number != static_cast<double>(chosen);
}

bool edit_text(FieldNode& node) {
  ui::want_glyphs(node.text);
  std::string buffer = node.text;
  buffer.resize(node.rule.max_count + 1);
  if (!ImGui::InputText("##text", buffer.data(), buffer.size())) return false;
  node.text = buffer.substr(0, buffer.find('\0'));
  return true;
}

// Anything that fits on a line.
bool edit_value(FieldNode& node, float width) {
  ImGui::SetNextItemWidth(width);
  if (node.type == Type::kWhole || node.type == Type::kReal) return edit_number(node);
  if (node.type == Type::kChoice) return edit_choice(node);
  if (node.type == Type::kText) return edit_text(node);
  if (node.type == Type::kKind) {
    ImGui::TextUnformatted(node.text.c_str());
    return false;
  }
  if (node.type == Type::kBoolean) {
    if (!ImGui::RadioButton("##flag", node.number != 0)) return false;
    node.number = 1 - node.number;
    return true;
  }
  bool changed = false;
  const auto count = static_cast<float>(node.children.size());
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    if (i > 0) ImGui::SameLine(0, 2);
    ImGui::PushID(static_cast<int>(i));
    changed |= edit_value(node.children[i], (width - 2 * (count - 1)) / count);
    ImGui::PopID();
  }
  return changed;
}

// A copy of the item before it, which on a curve lies halfway to the next or else a little beyond.
void insert_item(FieldNode& list, std::size_t at) {
  std::vector<FieldNode>& items = list.children;
  FieldNode item = at == 0 ? *list.blank : items[at - 1];
  if (list.is_curve() && at > 0 && at < items.size()) {
    for (const std::size_t axis : {0, 1}) {
      item.children[axis].number =
          (item.children[axis].number + items[at].children[axis].number) / 2;
    }
  } else if (list.is_curve() && at > 0) {
    double& x = item.children[0].number;
    x = std::min(round_for_saving(x + std::max(0.1 * std::abs(x), 0.1)), list.rule.max);
  }
  items.insert(items.begin() + static_cast<std::ptrdiff_t>(at), std::move(item));
}

class Editor {
 public:
  explicit Editor(bool read_only) : read_only_(read_only) {}

  void table(FieldNode& node, std::string_view filter) {
    // In the order of a file: plain values first.
    for (const bool nested : {false, true}) {
      for (FieldNode& child : node.children) {
        if (is_nested(child) != nested || !matches(child, filter)) continue;
        ImGui::PushID(child.key.data(), child.key.data() + child.key.size());
        field(child, std::string(child.key),
              child.key.find(filter) != std::string_view::npos ? "" : filter);
        ImGui::PopID();
      }
    }
  }
  bool changed() const { return changed_; }

 private:
  static bool is_nested(const FieldNode& node) {
    return node.type == Type::kTable || node.type == Type::kList ||
           (node.type == Type::kOptional && is_nested(*node.blank));
  }

  template <class Widget>
  bool guarded(const Widget& widget) const {
    ImGui::BeginDisabled(read_only_);
    const bool used = widget();
    ImGui::EndDisabled();
    return used;
  }

  void field(FieldNode& node, const std::string& label, std::string_view filter) {
    if (node.type == Type::kOptional) return optional(node, label, filter);
    if (!is_nested(node)) {
      ImGui::AlignTextToFramePadding();
      ImGui::TextUnformatted(label.c_str());
      const float end = ImGui::GetItemRectMax().x - ImGui::GetWindowPos().x + 6;
      const float left = ImGui::GetContentRegionMax().x - kValueWidth;
      if (end > left) ImGui::Dummy({});  // a long key has a line to itself
      ImGui::SameLine(left);
      changed_ |= guarded([&] { return edit_value(node, kValueWidth); });
      return;
    }
    if (!filter.empty()) ImGui::SetNextItemOpen(true);
    ImGui::AlignTextToFramePadding();
    if (!ImGui::TreeNodeEx("node", ImGuiTreeNodeFlags_SpanAvailWidth, "%s", label.c_str())) return;
    node.type == Type::kTable ? table(node, filter) : list(node, filter);
    ImGui::TreePop();
  }

  void optional(FieldNode& node, const std::string& label, std::string_view filter) {
    bool given = !node.children.empty();
    if (guarded([&] { return ImGui::Checkbox("##given", &given); })) {
      // Checking it again brings back what it held.
      if (!given) node.blank = std::make_shared<FieldNode>(node.children.front());
      node.children.assign(given ? 1 : 0, *node.blank);
      changed_ = true;
    }
    ImGui::SameLine();
    given ? field(node.children.front(), label, filter) : ImGui::TextDisabled("%s", label.c_str());
  }

  void list(FieldNode& node, std::string_view filter) {
    if (node.is_curve()) changed_ |= guarded([&] { return drag_curve(node); });
    const auto button = [&](const char* sign) {
      const float side = ImGui::GetFrameHeight();
      const bool pressed = guarded([&] { return ImGui::Button(sign, {side, side}); });
      changed_ |= pressed;
      return pressed;
    };
    if (node.children.empty() && button("+")) insert_item(node, 0);
    for (std::size_t i = 0; i < node.children.size(); ++i) {
      ImGui::PushID(static_cast<int>(i));
      const bool removed = button("–");
      ImGui::SameLine(0, 2);
      const bool added = button("+") && node.children.size() < node.rule.max_count;
      ImGui::SameLine();
      field(node.children[i], fmt::format("[{}]", i), filter);
      ImGui::PopID();
      if (removed) node.children.erase(node.children.begin() + static_cast<std::ptrdiff_t>(i));
      if (added) insert_item(node, i + 1);
    }
  }

  bool read_only_;
  bool changed_ = false;
};

}  // namespace

bool edit_fields(FieldNode& table, std::string_view filter, bool read_only) {
  ImGui::PushFont(ui::font(ui::Font::kSmall));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {4, 3});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {6, 3});
  ImGui::PushStyleVar(ImGuiStyleVar_IndentSpacing, 10);
  Editor editor(read_only);
  editor.table(table, filter);
  if (!matches(table, filter))
    ui::paragraph(ui::tr("tuning.no_match"), ui::kFaintColor, ui::Font::kSmall);
  ImGui::PopStyleVar(3);
  ImGui::PopFont();
  return editor.changed();
}

}  // namespace switchback::desktop
