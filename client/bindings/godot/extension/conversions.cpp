#include "client/bindings/godot/extension/conversions.h"

#include <vector>

namespace switchback::godot {
namespace {

Vector3 narrowed(double x, double y, double z) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

Vector3 in_body(double forward, double left, double up) { return narrowed(-left, up, -forward); }

Transform3D transform_of(const sb_vec3& position, const sb_quat& rotation, const sb_vec3& scale) {
  const auto [x, y, z, w] = rotation;
  const Vector3 forward =
      in_world({1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)});
  const Vector3 left =
      in_world({2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)});
  const Vector3 up = in_world({2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)});
  Transform3D transform{.origin = in_world(position)};
  for (std::size_t i = 0; i < 3; ++i)
    transform.rows[i] = in_body(forward[i] * scale.x, left[i] * scale.y, up[i] * scale.z);
  return transform;
}

Color color_of(const std::uint8_t* rgb, std::uint8_t alpha) {
  const auto share = [](std::uint8_t byte) { return static_cast<float>(byte) / 255; };
  return {share(rgb[0]), share(rgb[1]), share(rgb[2]), share(alpha)};
}

template <class T>
Variant bytes_of(const T* first, std::size_t count) {
  return Variant::bytes(std::as_bytes(std::span(first, count)));
}

Variant vectors_of(const float* numbers, std::size_t count) {
  std::vector<Vector3> vectors;
  for (std::size_t i = 0; i < 3 * count; i += 3)
    vectors.push_back(in_body(numbers[i], numbers[i + 1], numbers[i + 2]));
  return bytes_of(vectors.data(), count).call("to_vector3_array");
}

}  // namespace

Vector3 in_world(const sb_vec3& v) { return narrowed(v.x, v.z, -v.y); }

sb_vec3 from_world(const Variant& vector) {
  const auto [x, y, z] = vector.vector();
  return {x, -z, y};
}

sb_input input_from(const Variant& controls) {
  const auto axis = [&](const char* name) { return static_cast<float>(controls[name].real()); };
  return {sizeof(sb_input), controls["buttons"].id(), axis("throttle"),    axis("steer"),
          axis("brake"),    axis("clutch"),           axis("rise"),        axis("strafe"),
          axis("aim_yaw"),  axis("aim_pitch"),        axis("arm_forward"), axis("arm_right"),
          axis("arm_up"),   axis("arm_twist"),        axis("mode_x"),      axis("mode_y")};
}

sb_placement placement_from(const Variant& placement) {
  return {sizeof(sb_placement),          true,
          from_world(placement["at"]),   placement["heading_deg"].real(),
          placement["speed_mps"].real(), placement["lift_m"].real()};
}

Variant to_variant(const sb_vehicle& vehicle) {
  return Variant::dictionary(
      {{"name", vehicle.name},
       {"kind", vehicle.kind},
       {"transform", transform_of(vehicle.position, vehicle.rotation, {1, 1, 1})},
       {"velocity", in_world(vehicle.velocity)},
       {"angular_velocity", in_world(vehicle.angular_velocity)},
       {"speed_mps", vehicle.speed_mps},
       {"wrecked", vehicle.wrecked}});
}

Variant to_variant(const sb_event& event) {
  return Variant::dictionary({{"type", event.type},
                              {"tick", event.tick},
                              {"vehicle", event.vehicle},
                              {"other", event.other},
                              {"player", event.player},
                              {"scope", event.scope},
                              {"owner", event.owner},
                              {"position", in_world(event.position)},
                              {"impulse_ns", event.impulse_ns},
                              {"name", event.name},
                              {"text", event.text},
                              {"json", event.json}});
}

Variant to_variant(const sb_client_status& status) {
  return Variant::dictionary({{"phase", status.phase},
                              {"progress", status.progress},
                              {"player", status.player},
                              {"vehicle", status.vehicle},
                              {"seat", status.seat},
                              {"drives", status.drives},
                              {"rtt_s", status.rtt_s},
                              {"loss", status.loss},
                              {"kbits_down", status.kbits_down},
                              {"kbits_up", status.kbits_up},
                              {"own_error_m", status.own_error_m},
                              {"own_error_p99_m", status.own_error_p99_m},
                              {"ignored", status.ignored},
                              {"blended", status.blended},
                              {"teleported", status.teleported},
                              {"drawn", status.drawn}});
}

Variant to_variant(std::span<const sb_instance> instances) {
  Variant all = Variant::array();
  for (const sb_instance& each : instances) {
    all.call("append", {Variant::array({transform_of(each.position, each.rotation, each.scale),
                                        each.mesh, each.vehicle, each.part, each.index,
                                        color_of(each.paint, 255), each.braking, each.ghost})});
  }
  return all;
}

Variant indices_of(const sb_mesh& mesh, const sb_section& section) {
  const std::uint32_t* first = mesh.indices + section.first_index;
  std::vector<std::uint32_t> indices(first, first + section.index_count);
  for (std::size_t i = 0; i < indices.size(); i += 3) std::swap(indices[i + 1], indices[i + 2]);
  return bytes_of(indices.data(), indices.size()).call("to_int32_array");
}

Variant to_variant(const sb_mesh& mesh) {
  const std::size_t count = mesh.vertex_count;
  std::vector<Color> colors;
  for (std::size_t i = 0; i < 4 * count; i += 4)
    colors.push_back(color_of(mesh.colors + i, mesh.colors[i + 3]));
  const Variant sections = Variant::array();
  for (const sb_section& each : std::span(mesh.sections, mesh.section_count)) {
    const std::size_t area = std::size_t{each.width} * each.height;
    const auto mask_of = [&](const std::uint8_t* mask) {
      return bytes_of(mask, mask != nullptr ? area : 0);
    };
    sections.call("append",
                  {Variant::dictionary({{"indices", indices_of(mesh, each)},
                                        {"texels", bytes_of(each.texels, 3 * area)},
                                        {"opacity", mask_of(each.opacity)},
                                        {"paint", mask_of(each.paint)},
                                        {"width", each.width},
                                        {"height", each.height},
                                        {"wrap", Vector3{1.0F * each.wrap[0], 1.0F * each.wrap[1]}},
                                        {"smooth", each.smooth}})});
  }
  return Variant::dictionary({{"positions", vectors_of(mesh.positions, count)},
                              {"normals", vectors_of(mesh.normals, count)},
                              {"uvs", bytes_of(mesh.uvs, 2 * count).call("to_vector2_array")},
                              {"colors", bytes_of(colors.data(), count).call("to_color_array")},
                              {"finishes", bytes_of(mesh.finishes, 4 * count)},
                              {"sections", sections}});
}

}  // namespace switchback::godot
