#include "client/desktop/menu/library_files.h"

#include <fmt/format.h>
#include <algorithm>
#include <filesystem>
#include <tuple>
#include "client/desktop/platform/child_process.h"
#include "common/content/load.h"
#include "common/content/text/text_file.h"
#include "common/content/toml/key_list.h"
#include "common/content/toml/table_reader.h"
#include "common/content/vehicle_file.h"
#include "common/core/error.h"
#include "common/core/text.h"
#include "common/platform/input_file.h"
#include "common/platform/output_file.h"
#include "common/vehicle/vehicle_params.h"

namespace switchback::desktop {
namespace {

namespace fs = std::filesystem;
using Kind = LibraryItem::Kind;

constexpr std::chrono::seconds kImportTimeout{120};

struct LibraryLinks {
  std::vector<std::string> files;

  void serialize(auto& ar) { ar(field("files", files, any().at_most(kMaxPathSetting))); }
};

std::string links_path(const std::string& folder) { return folder + "/library.toml"; }

LibraryLinks read_links(const std::string& folder) {
  LibraryLinks links;
  if (const auto text = read_file_if_exists(links_path(folder), kMaxTomlBytes)) {
    TomlFile toml(*text, links_path(folder), list_keys<LibraryLinks>());
    TableReader::read(toml, toml.root(), links);
    toml.throw_if_invalid();
  }
  return links;
}

// Takes a link out, and puts it back last if it is wanted.
void set_link(const std::string& folder, const std::string& link, bool is_wanted) {
  const FolderLock lock(links_path(folder));
  LibraryLinks links = read_links(folder);
  std::erase(links.files, link);
  if (is_wanted) links.files.push_back(link);
  std::string text =
      "# Files that Switchback's menu lists from other folders.\nformat = 1\nfiles = [\n";
  for (const std::string& file : links.files) text += fmt::format("  {},\n", toml_string(file));
  text += "]\n";
  parse_toml(text, link);  // which refuses a name that is not UTF-8
  write_file(links_path(folder), text);
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

// A file itself, or those of a folder. One that holds a mode or a level is that alone.
std::vector<std::string> item_files(const fs::path& path, int depth) {
  std::error_code error;
  if (!fs::is_directory(path, error)) return {path.string()};
  for (const char* name : {"mode.lua", "level.toml"}) {
    if (fs::exists(path / name, error)) return {(path / name).string()};
  }
  std::vector<std::string> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path, error)) {
    if (entry.path().filename().string().starts_with('.')) continue;
    const std::string extension = extension_of(entry.path());
    if (entry.is_directory(error) ? depth == 0 : extension != ".toml" && extension != ".lua")
      continue;
    for (std::string& file : item_files(entry.path(), depth - 1)) files.push_back(std::move(file));
  }
  std::ranges::sort(files);
  return files;
}

// `kind` is for a file that does not tell its own.
LibraryItem read_item(const std::string& path, Kind kind) {
  LibraryItem item{.kind = kind, .path = path, .stamp = file_stamp(path)};
  const fs::path file(path);
  const bool names_folder = file.filename() == "mode.lua" || file.filename() == "level.toml";
  item.name = (names_folder ? file.parent_path().filename() : file.stem()).string();
  try {
    if (extension_of(file) == ".lua") {
      item.kind = Kind::kMode;
      item.mode = describe_mode(sibling_program("switchback-server"), path);
      return item;
    }
    const FileHeading heading = read_heading(path);
    item.kind = heading.is_vehicle ? Kind::kVehicle : Kind::kLevel;
    if (!heading.name.empty()) item.name = printable(heading.name);
    item.has_course = heading.has_course;
    std::vector<std::string> model_files;
    if (heading.is_vehicle)
      item.vehicle = std::make_shared<const VehicleParams>(load_vehicle(path, model_files));
    item.has_model = !model_files.empty();
  } catch (const std::exception& error) {
    item.error = error.what();
  }
  return item;
}

// Returns the folder that it made.
fs::path run_import(const std::string& command, const fs::path& source, const fs::path& parent) {
  fs::create_directories(parent);
  const std::string stem = source.stem().string();
  fs::path out = parent / stem;
  for (int number = 2; fs::exists(out); ++number) out = parent / fmt::format("{}-{}", stem, number);
  run_to_end(sibling_program("switchback-import"),
             {command, source.string(), "--out", out.string()}, kImportTimeout);
  return out;
}

}  // namespace

std::vector<LibraryItem> scan_library(const std::string& folder,
                                      std::span<const LibraryItem> known) {
  std::vector<LibraryItem> items;
  const auto add = [&](const std::string& place, Kind kind, const std::string& link) {
    for (const std::string& path : item_files(place, link.empty() ? 1 : 0)) {
      if (items.size() == kMaxLibraryItems) return;
      if (std::ranges::count(items, path, &LibraryItem::path) > 0) continue;
      const auto old = std::ranges::find(known, path, &LibraryItem::path);
      const bool is_same =
          old != known.end() && old->error.empty() && old->stamp == file_stamp(path);
      items.push_back(is_same ? *old : read_item(path, kind));
      items.back().link = link;
    }
  };
  for (const auto& [name, kind] :
       {std::pair("vehicles", Kind::kVehicle), {"levels", Kind::kLevel}, {"modes", Kind::kMode}}) {
    const fs::path place = fs::path(absolute_path(folder)) / name;
    if (std::error_code error; fs::is_directory(place, error)) add(place.string(), kind, "");
  }
  try {
    for (const std::string& link : read_links(folder).files) add(link, Kind::kLevel, link);
  } catch (const std::runtime_error& error) {
    items.push_back({.path = links_path(folder), .name = "library.toml", .error = error.what()});
  }
  std::ranges::sort(items, {}, [](const LibraryItem& item) {
    return std::tuple(item.kind, lower_case(item.name), item.path);
  });
  return items;
}

std::string add_to_library(const std::string& folder, const std::string& path) {
  const fs::path source = absolute_path(path);
  const fs::path library = absolute_path(folder);
  const std::string extension = extension_of(source);
  const auto is_any = [&](std::initializer_list<const char*> all) {
    return std::ranges::count(all, extension) > 0;
  };
  if (is_any({".glb", ".gltf"}))
    return item_files(run_import("vehicle", source, library / "vehicles"), 0).at(0);
  if (is_any({".csv", ".geojson", ".json", ".gpx", ".kml"}))
    return item_files(run_import("track", source, library / "levels"), 0).at(0);
  const std::vector<std::string> files = item_files(source, 0);
  if (files.empty()) throw InputError(printable(path) + ": holds no vehicle, level or mode");
  LibraryItem item = read_item(files.front(), Kind::kLevel);
  for (std::size_t i = 1; i < std::min(files.size(), kMaxLibraryItems) && !item.error.empty(); ++i)
    item = read_item(files[i], Kind::kLevel);
  if (!item.error.empty()) throw InputError(item.error);
  if (item.kind == Kind::kLevel) load_level(item.path);
  set_link(folder, source.string(), true);
  return item.path;
}

void remove_library_link(const std::string& folder, const std::string& link) {
  set_link(folder, link, false);
}

}  // namespace switchback::desktop
