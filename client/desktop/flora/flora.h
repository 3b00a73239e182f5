// A level's trees, rocks and grass as pieces to draw. Only plots near the eye are ever sown.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <vector>

#include "client/desktop/flora/sower.h"
#include "client/desktop/render/quality.h"
#include "client/desktop/scene/scene.h"

namespace switchback::desktop {

class Flora {
 public:
  // The level outlives this.
  Flora(const Level& level, const FloraDetail& detail);

  // Sows the plots that have come into range, and forgets those far behind.
  void move_to(const Vec3& eye);
  // Appends the layer's plants from each plot whose bounds are `wanted`, nearest plot first.
  void add_pieces(Layer layer, const std::function<bool(const Box&)>& wanted,
                  std::vector<Piece>& pieces) const;
  std::size_t plots_held() const { return beds_.size(); }

 private:
  struct Bed {
    std::vector<Plant> plants;
    Box bounds;
  };

  double range_of(Layer layer) const { return detail_.ranges[static_cast<std::size_t>(layer)]; }
  // Over the ground, from the eye to the plot's nearest point.
  double gap_to(const Plot& plot) const;
  void add_piece(const Plant& plant, double range, std::vector<Piece>& pieces) const;

  FloraDetail detail_;
  Sower sower_;
  std::array<std::array<SharedMesh, 2>, kSpeciesCount> meshes_;  // fine, then coarse
  std::map<Plot, Bed> beds_;
  Vec3 eye_;
};

}  // namespace switchback::desktop
