// A level as the menu's backdrop, seen from the air.
#pragma once

#include <future>
#include <memory>
#include <optional>
#include <string>
#include "client/desktop/scene/scene.h"
#include "common/platform/file_system.h"

namespace switchback::desktop {

class LevelPreview {
 public:
  // Nothing until the level has been wanted for a moment and another thread has loaded it. It lies
  // in the middle of what the menu leaves free, which covers `covered` of the window's width.
  std::optional<Scene> build_scene(const std::string& level, double now, double aspect,
                                   double covered);
  // Why the wanted level cannot be loaded, if it cannot.
  std::string error() const { return loaded_.name == wanted_ ? loaded_.error : ""; }

 private:
  struct Loaded {
    std::string name;
    FileStamp stamp{};
    std::shared_ptr<const Level> level;
    std::string error;
    Vec3 middle;
    double radius = 0;  // m, of what is worth seeing
  };

  static Loaded load(const std::string& name);

  std::string wanted_;
  double wanted_since_ = 0;
  Loaded loaded_;
  std::future<Loaded> loading_;
};

}  // namespace switchback::desktop
