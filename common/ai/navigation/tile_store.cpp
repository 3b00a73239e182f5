#include "common/ai/navigation/tile_store.h"

#include <sodium/crypto_generichash.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <span>
#include <sstream>
#include <system_error>
#include <utility>
#include <vector>

#include "common/ai/navigation/tile_builder.h"
#include "common/platform/log.h"
#include "common/platform/output_file.h"

namespace switchback {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMagic = "SBNAV";
constexpr std::size_t kHeaderSize = kMagic.size() + 1 + sizeof(Digest);
constexpr std::uintmax_t kMaxFileSize = 1 << 20;  // far over any tile's
constexpr std::size_t kMaxMeshes = 32;

// BLAKE2b, of values that have no padding.
class Hash {
 public:
  Hash() { crypto_generichash_init(&state_, nullptr, 0, sizeof(Digest)); }

  template <class... Values>
  Hash& add(const Values&... values) {
    (add_bytes(&values, sizeof values), ...);
    return *this;
  }
  template <class List>
  Hash& add_list(const List& list) {
    add(list.size());
    if (!list.empty()) add_bytes(list.data(), std::span(list).size_bytes());
    return *this;
  }
  Digest digest() {
    Digest digest{};
    crypto_generichash_final(&state_, digest.data(), digest.size());
    return digest;
  }

 private:
  void add_bytes(const void* data, std::size_t size) {
    crypto_generichash_update(&state_, static_cast<const unsigned char*>(data), size);
  }

  crypto_generichash_state state_{};
};

bool is_mesh_folder(const fs::directory_entry& entry) {
  const std::string name = entry.path().filename().string();
  return entry.is_directory() && name.size() == 2 * sizeof(Digest) &&
         name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

void drop_oldest(const fs::path& root) {
  std::vector<std::pair<fs::file_time_type, fs::path>> meshes;
  for (const fs::directory_entry& entry : fs::directory_iterator(root)) {
    if (is_mesh_folder(entry)) meshes.emplace_back(entry.last_write_time(), entry.path());
  }
  std::ranges::sort(meshes, std::greater{});
  for (std::size_t i = kMaxMeshes; i < meshes.size(); ++i) fs::remove_all(meshes[i].second);
}

}  // namespace

Digest digest_of(const Level& level) {
  Hash hash;
  const HeightGrid& grid = level.terrain;
  hash.add(grid.columns, grid.rows, grid.cell).add_list(grid.heights).add_list(grid.surfaces);
  hash.add_list(level.scenery.vertices);
  hash.add(level.scenery.triangles.size(), level.surfaces.size(), level.movers.size(),
           level.zones.size(), level.waters.size());
  for (const MeshTriangle& face : level.scenery.triangles) hash.add(face.corners, face.surface);
  for (const Surface& surface : level.surfaces) {
    hash.add(surface.friction, surface.rolling_resistance, travel_cost(surface));
  }
  for (const Mover& mover : level.movers) {
    hash.add(mover.origin, mover.travel, mover.spin).add_list(mover.mesh.vertices);
  }
  for (const Zone& zone : level.zones)
    hash.add(zone.center, zone.size, zone.slope_limit, static_cast<int>(zone.shape),
             zone.heading_deg);
  for (const Water& water : level.waters) {
    hash.add(water.center, water.size, water.height, water.wave_height);
  }
  if (level.vegetation) {
    for (const SolidPlant& plant : level.vegetation->plants)
      hash.add(plant.species, plant.x, plant.y, plant.height, plant.heading);
  }
  return hash.digest();
}

TileStore::TileStore(std::string root, const Digest& level, const NavAgent& agent, WorkQueue& disk)
    : root_(std::move(root)), disk_(disk) {
  // Naming every member here makes a new one a compile error.
  const auto& [domain, radius, height, step, depth, thrust, traction, rolling, tipping, tire] =
      agent;
  key_ = Hash()
             .add(kTileVersion, level, domain, radius, height, step, depth, thrust, traction,
                  rolling, tipping, tire)
             .digest();
  if (!disk_.is_full()) disk_.post([this] { read_all(); });
}

std::optional<Bytes> TileStore::take(TileIndex tile, bool waits) {
  if (waits) disk_.wait_until_empty();
  const std::lock_guard lock(mutex_);
  const auto found = untaken_.extract(tile);
  return found ? std::optional(std::move(found.mapped())) : std::nullopt;
}

void TileStore::save(TileIndex tile, Bytes data) {
  if (!disk_.is_full()) disk_.post([this, tile, data = std::move(data)] { write(tile, data); });
}

void TileStore::read_all() {
  std::error_code error;
  fs::directory_iterator entry(folder(), error);
  for (int count = 0; !error && entry != fs::directory_iterator() && count < kMaxLoadedTiles;
       entry.increment(error), ++count) {
    TileIndex tile;
    char separator = 0;
    std::istringstream name(entry->path().filename().string());
    if (!(name >> tile.column >> separator >> tile.row)) continue;
    std::optional<Bytes> data = read(tile);
    const std::lock_guard lock(mutex_);
    if (data) untaken_.emplace(tile, std::move(*data));
  }
}

std::optional<Bytes> TileStore::read(TileIndex tile) const {
  const std::string path = path_of(tile);
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
  if (error || size < kHeaderSize || size > kMaxFileSize) return std::nullopt;
  Bytes header(kHeaderSize);
  Bytes data(size - kHeaderSize);
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(header.data()), std::ssize(header));
  file.read(reinterpret_cast<char*>(data.data()), std::ssize(data));
  if (!file || header != header_for(tile, data)) return std::nullopt;
  return data;
}

void TileStore::write(TileIndex tile, ByteView data) {
  if (!writable_) return;
  try {
    const fs::path path = path_of(tile);
    if (fs::create_directories(path.parent_path())) drop_oldest(root_);
    Bytes bytes = header_for(tile, data);
    append(bytes, data);
    OutputFile file(path.string());
    file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    file.publish();  // without waiting for the disk, since the checksum finds a damaged tile
  } catch (const std::system_error& error) {
    writable_ = false;
    log::warning("navigation meshes cannot be kept in {}: {}", root_, error.code().message());
  }
}

std::string TileStore::folder() const { return fmt::format("{}/{}", root_, to_hex(key_)); }

std::string TileStore::path_of(TileIndex tile) const {
  return fmt::format("{}/{}_{}.tile", folder(), tile.column, tile.row);
}

Bytes TileStore::header_for(TileIndex tile, ByteView data) const {
  Bytes header(kMagic.begin(), kMagic.end());
  header.push_back(kTileVersion);
  append(header, Hash().add(key_, tile).add_list(data).digest());
  return header;
}

}  // namespace switchback
