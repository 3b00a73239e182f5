// The menu's backdrop: the chosen vehicle on a turntable, among hills.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "client/desktop/menu/library.h"
#include "client/visuals/vehicle_visuals.h"

namespace switchback::desktop {

class MenuBackdrop {
 public:
  explicit MenuBackdrop(const Library& library);

  // The turntable is empty unless `vehicle` is a shipped one or the library's. It stands in the
  // middle of what the menu leaves free, which covers `covered` of the window's width.
  Scene build_scene(const std::string& vehicle, int paint, double now, double aspect,
                    double covered);

 private:
  // Null for an unknown name.
  const VehicleState* state_of(const std::string& vehicle);

  const Library& library_;
  std::shared_ptr<const Level> level_;
  World world_;
  VehicleVisuals visuals_;
  SharedMesh turntable_;
  std::map<std::pair<std::string, FileStamp>, VehicleState> states_;
  std::optional<double> opened_at_;
  double last_time_ = 0;
  double radius_ = 0;  // m, of the turntable, which eases to fit what stands on it
};

}  // namespace switchback::desktop
