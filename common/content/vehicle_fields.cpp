#include "common/content/vehicle_fields.h"

#include <algorithm>

#include "common/content/gltf/model_params.h"
#include "common/content/toml/field_types.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback {
namespace {

using Type = FieldNode::Type;

template <class T>
void describe(T& value, FieldNode& node);

FieldNode& add_child(FieldNode& parent, std::string_view key, const Rule& rule) {
  return parent.children.emplace_back(FieldNode{.key = key, .rule = rule});
}

// An archive that adds each field to a table.
struct TableBuilder {
  FieldNode* table;

  template <class... Ts>
  void operator()(const Field<Ts>&... fields) {
    (add(fields), ...);
  }

  template <class T>
  void add(const Field<T>& field) {
    FieldNode& node = add_child(*table, field.name, field.rule);
    if constexpr (kIsInstanceOf<T, std::variant>) {
      node.type = Type::kKind;
      node.text = alternative_names(field.value)[field.value.index()];
      std::visit([this](auto& alternative) { alternative.serialize(*this); }, field.value);
    } else {
      describe(field.value, node);
    }
  }
};

template <class T>
void describe_container(T& container, FieldNode& node) {
  auto blank = std::make_shared<FieldNode>(FieldNode{.rule = node.rule});
  typename T::value_type item{};
  describe(item, *blank);
  node.blank = std::move(blank);
  if constexpr (kIsInstanceOf<T, std::optional>) {
    node.type = Type::kOptional;
    if (container) describe(*container, add_child(node, node.key, node.rule));
  } else {
    node.type = Type::kList;
    for (auto& each : container) describe(each, add_child(node, "", node.rule));
  }
}

template <class T>
void describe(T& value, FieldNode& node) {
  if constexpr (TableStruct<T>) {
    TableBuilder builder{&node};
    value.serialize(builder);
  } else if constexpr (std::is_same_v<T, bool>) {
    node.type = Type::kBoolean;
    node.number = value ? 1 : 0;
  } else if constexpr (std::is_arithmetic_v<T>) {
    node.type = std::is_integral_v<T> ? Type::kWhole : Type::kReal;
    // A blank's required values are zero, which their rules may not allow.
    node.number = std::clamp(static_cast<double>(value), node.rule.min, node.rule.max);
  } else if constexpr (std::is_enum_v<T>) {
    const auto names = enum_names(value);
    node.type = Type::kChoice;
    node.number = static_cast<double>(static_cast<std::size_t>(value));
    node.choices.assign(names.begin(), names.end());
  } else if constexpr (std::is_same_v<T, std::string>) {
    node.type = Type::kText;
    node.text = value;
  } else if constexpr (std::is_same_v<T, Vec2> || std::is_same_v<T, Vec3>) {
    node.type = Type::kTuple;
    describe(value.x, add_child(node, "", node.rule));
    describe(value.y, add_child(node, "", node.rule));
    if constexpr (std::is_same_v<T, Vec3>) describe(value.z, add_child(node, "", node.rule));
  } else {
    describe_container(value, node);
  }
}

}  // namespace

FieldNode vehicle_fields(const VehicleParams& params) {
  VehicleParams copy = params;
  FieldNode root;
  describe(copy, root);
  return root;
}

FieldNode vehicle_fields(const VehicleParams& params, ModelParams model) {
  FieldNode root = vehicle_fields(params);
  describe(model, add_child(root, "model", any()));
  return root;
}

}  // namespace switchback
