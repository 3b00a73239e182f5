#include "client/desktop/tools/tuning/field_editor.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "client/desktop/tools/tuning/curve_editor.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop {
namespace {

using Type = FieldNode::Type;

constexpr float kValueWidth = 150;

bool matches(const FieldNode& node, std::string_view filter) {
  const bool unticked = node.type == Type::kOptional && node.children.empty();
  return node.key.find(filter) != std::string_view::npos ||
         (unticked && matches(*node.blank, filter)) ||
         std::ranges::any_of(node.children, [&](const auto& one) { return matches(one, filter); });
}

bool edit_number(FieldNode& node) {
  const bool whole = node.type == Type::kWhole;
  // A drag of 200 units changes it by about its own size.
  const double least = std::min(0.2, (node.rule.max / 2 - node.rule.min / 2) / 10);
  const double speed = whole ? 0.05 : std::max(std::abs(node.number), least) / 200;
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
      // Ticking it again brings back what it held.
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
