// The menu's backdrop: the chosen vehicle on a turntable, among hills.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "client/desktop/scene/fleet.h"

namespace switchback::desktop {

class Showroom {
 public:
  Showroom();

  // The turntable is empty unless `vehicle` is a shipped one. It stands in the middle of what the
  // menu leaves free, which covers `covered` of the window's width.
  Scene compose(const std::string& vehicle, double now, double aspect, double covered);

 private:
  // Null for an unknown name.
  const VehicleState* exhibit(const std::string& vehicle);

  std::shared_ptr<const Level> level_;
  World world_;
  Fleet fleet_;
  SharedMesh turntable_;
  std::map<std::string, VehicleState> exhibits_;
  std::optional<double> opened_at_;
  double last_time_ = 0;
  double radius_ = 0;  // m, of the turntable, which eases to fit what stands on it
};

}  // namespace switchback::desktop
