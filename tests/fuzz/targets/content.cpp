// Vehicles and levels, as files and as the blobs that servers send. What is accepted is driven.
// The server's settings are here too, as the other TOML file.
#include <algorithm>
#include <stdexcept>

#include "common/assets/assets.h"
#include "common/content/load.h"
#include "common/content/toml/toml_node.h"
#include "common/content/vehicle_file.h"
#include "common/vehicle/vehicle_look.h"
#include "proto/archive/compression.h"
#include "proto/archive/schema.h"
#include "proto/content/blob.h"
#include "server/modes/registry.h"
#include "server/ops/options/config_file.h"
#include "server/ops/options/server_settings.h"
#include "tests/fuzz/support/edits.h"
#include "tests/fuzz/support/seed_content.h"
#include "tests/fuzz/support/target.h"
#include "tests/support/process/files.h"

namespace switchback::fuzz {
namespace {

constexpr std::size_t kBlobHeadSize = 5;

// A file may name other files. With no slash, it can reach only the scratch folder.
bool names_a_path(const TomlNode& node) {
  return node.text.find_first_of("/\\") != std::string::npos ||
         std::ranges::any_of(node.children(), names_a_path);
}

double number_in(const TomlNode& table, std::string_view key) {
  const std::optional<TomlNode> node = table.find(key);
  return node ? node->number : 0;
}

// A few bytes can rightly ask for millions of samples or triangles, which is minutes under ASan.
bool is_too_slow(const TomlNode& level) {
  const std::optional<TomlNode> terrain = level.find("terrain");
  if (!terrain) return false;
  if (terrain->find("generator")) return true;
  const std::optional<TomlNode> size = terrain->find("size_m");
  const double cell = number_in(*terrain, "cell_m");
  const auto is_fine = [&](const TomlNode& side) { return side.number > 256 * cell; };
  if (size && cell > 0 && std::ranges::any_of(size->children(), is_fine)) return true;
  const std::optional<TomlNode> solids = level.find("solid");
  const auto is_many = [](const TomlNode& solid) { return number_in(solid, "count") > 100; };
  return solids && std::ranges::any_of(solids->children(), is_many);
}

// What a server loads, its clients must accept.
template <class Unpack>
auto unpacked_by_client(const Bytes& blob, Unpack unpack) {
  try {
    return unpack(blob);
  } catch (const InputError& error) {
    throw std::logic_error(std::string("a client refuses what a server loads: ") + error.what());
  }
}

bool run_vehicle_file(ByteView bytes) {
  const std::string path = scratch_folder().path("vehicle.toml");
  if (names_a_path(parse_toml(text_of(bytes), path))) return false;
  check_vehicle(text_of(bytes), path);
  try_vehicle(
      unpacked_by_client(pack_vehicle(parse_vehicle(text_of(bytes), path)), unpack_vehicle));
  return true;
}

bool run_level_file(ByteView bytes) {
  const std::string path = scratch_folder().path("level.toml");
  const TomlNode root = parse_toml(text_of(bytes), path);
  if (names_a_path(root) || is_too_slow(root)) return false;
  try_level(unpacked_by_client(pack_level(parse_level(text_of(bytes), path, level_tables())),
                               unpack_level));
  return true;
}

Seeds vehicle_files() {
  Seeds seeds;
  for (const Asset& asset : embedded_assets()) {
    if (asset.path.starts_with("vehicles/")) seeds.push_back(copy_of(asset.bytes));
  }
  return seeds;
}

// The shipped ones get coarser cells.
Seeds level_files() {
  Seeds seeds{copy_of(yard_text()), copy_of(R"(format = 1
terrain.size_m = [200, 200]
race = { route = "way", start_m = 20, grid_places = 1 }
road = [{ name = "way", points_m = [[-40, 0], [0, 9], [40, 0]], verge_m = 2, line_surface = "ice" }]
solid = [{ shape = "rock", size_m = [1, 2, 1] }, { shape = "sphere", radius_m = 1 }]
)")};
  for (const Asset& asset : embedded_assets()) {
    std::string text(asset.bytes);
    const std::size_t cell = text.find("\ncell_m = ");
    if (!asset.path.starts_with("levels/") || cell == std::string::npos) continue;
    // The stadium's lines are too thin for more.
    const char* coarser = asset.path.ends_with("stadium.toml") ? "\ncell_m = 2" : "\ncell_m = 4";
    if (asset.path.ends_with("rally.toml")) coarser = "\ncell_m = 5";  // it is the largest
    seeds.push_back(copy_of(text.replace(cell, text.find('\n', cell + 1) - cell, coarser)));
  }
  return seeds;
}

struct VehicleBlob {
  static void use(ByteView blob) {
    const VehicleParams params = unpack_vehicle(blob);
    const Bytes again = pack_vehicle(params);
    require(pack_vehicle(unpacked_by_client(again, unpack_vehicle)) == again,
            "packing is lossless");
    try_vehicle(params);
  }
  static Seeds valid_blobs() {
    Seeds blobs;
    for (const OfferedVehicle& offer : shipped_offers())
      blobs.push_back(pack_vehicle(offer.params));
    const LookMesh triangle{.positions = {0, 0, 0, 1, 0, 0, 0, 1, 0},
                            .finishes = Bytes(12),
                            .uvs = {0, 0, 1, 0, 0, 1},
                            .corners = {0, 1, 2},
                            .texture = 0};
    VehicleParams painted = shipped_offer("crate").params;
    painted.look = std::make_shared<VehicleLook>(
        VehicleLook{.textures = {{.texels = Bytes(3)}}, .body = {.meshes = {triangle}}});
    blobs.push_back(pack_vehicle(painted));
    return blobs;
  }
};

struct LevelBlob {
  static void use(ByteView blob) { try_level(unpack_level(blob)); }
  static Seeds valid_blobs() { return {pack_level(*yard())}; }
};

// How much of a blob the input is. The rest comes from a valid one.
enum class BlobLayer : std::uint8_t { kWhole, kPayload, kValues };

Bytes payload_of(ByteView blob) {
  return decompress(blob.subspan(kBlobHeadSize), kMaxVehicleBlobSize).value();
}

Bytes schema_in(ByteView payload) {
  BitReader bits(payload);
  read_schema(bits);
  return copy_of(payload.first(payload.size() - bits.bits_left() / 8));
}

template <class Blob, BlobLayer Given>
bool run_blob(ByteView bytes) {
  static const Bytes kValid = Blob::valid_blobs().front();
  static const Bytes kSchema = schema_in(payload_of(kValid));
  Bytes payload = Given == BlobLayer::kValues ? kSchema : Bytes();
  append(payload, bytes);
  Bytes blob = copy_of(ByteView(kValid).first(kBlobHeadSize));
  append(blob, compress(payload, 1));
  Blob::use(Given == BlobLayer::kWhole ? bytes : ByteView(blob));
  return true;
}

template <class Blob, BlobLayer Given>
Seeds blob_seeds() {
  if (Given == BlobLayer::kWhole) return {Blob::valid_blobs().front()};
  if (Given == BlobLayer::kPayload) return {payload_of(Blob::valid_blobs().back())};
  Seeds seeds;
  for (const Bytes& blob : Blob::valid_blobs()) {
    const Bytes payload = payload_of(blob);
    seeds.push_back(copy_of(ByteView(payload).subspan(schema_in(payload).size())));
  }
  return seeds;
}

template <class Blob, BlobLayer Given>
Parser blob_parser(char letter) {
  return {letter, run_blob<Blob, Given>, blob_seeds<Blob, Given>};
}

bool run_edited_vehicle(ByteView bytes) {
  FuzzInput tape(bytes);
  VehicleParams params = shipped_offers()[tape.byte() % shipped_offers().size()].params;
  edit_numbers(params, tape);
  try_vehicle(unpack_vehicle(pack_vehicle(params)));
  return true;
}

Seeds vehicle_index_seeds() {
  Seeds seeds(shipped_offers().size());
  for (std::size_t i = 0; i < seeds.size(); ++i) seeds[i] = {static_cast<std::uint8_t>(i)};
  return seeds;
}

bool run_edited_level(ByteView bytes) {
  FuzzInput tape(bytes);
  Level level = *yard();
  edit_numbers(level, tape);
  try_level(unpack_level(pack_level(level)));
  return true;
}

bool run_settings_file(ByteView bytes) {
  const std::string path = scratch_folder().write("server.toml", text_of(bytes));
  if (names_a_path(parse_toml(text_of(bytes), path))) return false;
  UnresolvedOptions draft;
  draft.table["http"].read = [](const Setting::Words&) {};  // it would look up any name
  read_config_file(draft.table, path);
  const std::string printed = config_file_text(draft.table);
  try {
    read_config_file(draft.table, scratch_folder().write("server.toml", printed));
  } catch (const InputError& error) {
    throw std::logic_error(std::string("a server refuses the settings it prints: ") + error.what());
  }
  return true;
}

Seeds settings_files() {
  return {copy_of(config_file_text(UnresolvedOptions().table)),
          copy_of("vehicle = [\"tank\", \"car.toml\"]\nrecord = \"run\"\nseconds = 1.5\n")};
}

std::vector<std::string> toml_words() {
  std::vector<std::string> words{"true", "false", "1e308", "1e-300", "nan",
                                 "inf",  "16384", "[[",    "]]"};
  for (const auto& keys : {vehicle_keys(), level_keys(level_tables())}) {
    for (const std::string& key : keys) {
      words.push_back("\n" + key.substr(key.rfind('.') + 1) + " = ");
    }
  }
  return words;
}

}  // namespace

Target content_target() {
  return {"content",
          {{'v', run_vehicle_file, vehicle_files},
           {'l', run_level_file, level_files},
           blob_parser<VehicleBlob, BlobLayer::kWhole>('a'),
           blob_parser<VehicleBlob, BlobLayer::kPayload>('b'),
           blob_parser<VehicleBlob, BlobLayer::kValues>('c'),
           blob_parser<LevelBlob, BlobLayer::kWhole>('d'),
           blob_parser<LevelBlob, BlobLayer::kPayload>('e'),
           blob_parser<LevelBlob, BlobLayer::kValues>('f'),
           {'s', run_settings_file, settings_files},
           {'V', run_edited_vehicle, vehicle_index_seeds},
           {'L', run_edited_level, [] { return Seeds(1); }}},
          toml_words()};
}

}  // namespace switchback::fuzz
