#include "client/desktop/scene/scene.h"

#include "client/desktop/scene/mesh_builder.h"

namespace switchback::desktop {
namespace {

SharedMesh unit_rod() {
  MeshBuilder rod;
  rod.cylinder({}, kForward, 0.5, {});
  return rod.finish();
}

}  // namespace

void Scene::add_line(const Vec3& from, const Vec3& to, double width, Color color) {
  static const SharedMesh kRod = unit_rod();
  const Vec3 along = to - from;
  if (length(along) < width) return;
  const Quat aim = from_roll_pitch_yaw(0, -std::atan2(along.z, length(along.xy())),
                                       std::atan2(along.y, along.x));
  marks.push_back({kRod, {from, aim}, {length(along), width, width}, color});
}

}  // namespace switchback::desktop
