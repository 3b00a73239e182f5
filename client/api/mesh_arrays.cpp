#include "client/api/mesh_arrays.h"

#include <algorithm>
#include <numeric>

#include "client/visuals/mesh_builder.h"
#include "common/core/ids.h"

namespace switchback::api {
namespace {

constexpr double kSkirtCells = 4;  // deep

// Of the vertices along a side that a coarse tile uses. The first and the last are its skirt.
std::vector<std::uint32_t> lines_across(int cells, int step) {
  std::vector<std::uint32_t> lines{0};
  for (int i = 0; i < cells; i += step) lines.push_back(static_cast<std::uint32_t>(i + 1));
  lines.insert(lines.end(),
               {static_cast<std::uint32_t>(cells + 1), static_cast<std::uint32_t>(cells + 2)});
  return lines;
}

sb_section section_of(std::size_t first, std::size_t count,
                      const RenderTexture* texture = nullptr) {
  sb_section section{static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count)};
  if (texture == nullptr) return section;
  section.texels = texture->texels.data();
  if (!texture->opacity.empty()) section.opacity = texture->opacity.data();
  if (!texture->paint.empty()) section.paint = texture->paint.data();
  section.width = static_cast<std::uint32_t>(texture->width);
  section.height = static_cast<std::uint32_t>(texture->height);
  std::ranges::transform(texture->wrap, section.wrap, number_of<TextureWrap>);
  section.smooth = texture->smooth;
  return section;
}

}  // namespace

MeshArrays::MeshArrays(SharedMesh mesh)
    : source_(std::move(mesh)), indices_(source_->vertices.size()) {
  std::iota(indices_.begin(), indices_.end(), 0);
  for (const std::uint32_t i : indices_) {
    const std::array<float, 3> uv = source_->uvs.empty() ? std::array<float, 3>{} : source_->uvs[i];
    add(source_->vertices[i], uv[0], uv[1]);
  }
  std::size_t first = 0;
  for (const TextureRun& run : source_->runs) {
    if (run.count > 0) sections_.push_back(section_of(first, run.count, run.texture.get()));
    first += run.count;
  }
  if (first < indices_.size()) sections_.push_back(section_of(first, indices_.size() - first));
}

// A skirt hangs from each edge, and hides the gap beside a tile of another coarseness.
MeshArrays::MeshArrays(const Level& level, TerrainTile tile, int step) {
  const HeightGrid& grid = level.terrain;
  const int columns = std::min(TerrainTile::kCells, grid.columns - 1 - tile.column);
  const int rows = std::min(TerrainTile::kCells, grid.rows - 1 - tile.row);
  const Vec2 origin = grid.vertex(tile.column, tile.row).xy();
  const double skirt = std::min(kSkirtCells * std::max(grid.cell.x, grid.cell.y), 20.0);
  for (int j = -1; j <= rows + 1; ++j) {
    for (int i = -1; i <= columns + 1; ++i) {
      const int column = tile.column + std::clamp(i, 0, columns);
      const int row = tile.row + std::clamp(j, 0, rows);
      const Vec3 east = grid.vertex(std::min(column + 1, grid.columns - 1), row) -
                        grid.vertex(std::max(column - 1, 0), row);
      const Vec3 north = grid.vertex(column, std::min(row + 1, grid.rows - 1)) -
                         grid.vertex(column, std::max(row - 1, 0));
      const bool is_skirt = column != tile.column + i || row != tile.row + j;
      const std::uint8_t surface =
          grid.surfaces.empty() ? 0 : grid.surfaces[grid.index(column, row)];
      add({narrow(grid.vertex(column, row) - Vec3{origin.x, origin.y, is_skirt ? skirt : 0}),
           narrow(normalized(cross(east, north))),
           {color_of(level.surfaces[surface].color)}});
    }
  }
  const std::vector<std::uint32_t> xs = lines_across(columns, step);
  const std::vector<std::uint32_t> ys = lines_across(rows, step);
  for (std::size_t j = 0; j + 1 < ys.size(); ++j) {
    for (std::size_t i = 0; i + 1 < xs.size(); ++i) {
      const auto at = [&](std::size_t east, std::size_t north) {
        return ys[j + north] * (xs.back() + 1) + xs[i + east];
      };
      indices_.insert(indices_.end(), {at(0, 0), at(1, 0), at(1, 1), at(0, 0), at(1, 1), at(0, 1)});
    }
  }
  sections_ = {section_of(0, indices_.size())};
}

void MeshArrays::add(const Vertex& vertex, float u, float v) {
  const Material& material = vertex.material;
  positions_.insert(positions_.end(), vertex.position.begin(), vertex.position.end());
  normals_.insert(normals_.end(), vertex.normal.begin(), vertex.normal.end());
  uvs_.insert(uvs_.end(), {u, v});
  colors_.insert(colors_.end(),
                 {material.color.red, material.color.green, material.color.blue, material.tinted});
  finishes_.insert(finishes_.end(),
                   {material.gloss, material.glow, material.brake_glow, material.decal});
}

sb_mesh MeshArrays::view() const {
  return {.vertex_count = static_cast<std::uint32_t>(positions_.size() / 3),
          .positions = positions_.data(),
          .normals = normals_.data(),
          .uvs = uvs_.data(),
          .colors = colors_.data(),
          .finishes = finishes_.data(),
          .indices = indices_.data(),
          .sections = sections_.data(),
          .index_count = static_cast<std::uint32_t>(indices_.size()),
          .section_count = static_cast<std::uint32_t>(sections_.size())};
}

}  // namespace switchback::api
