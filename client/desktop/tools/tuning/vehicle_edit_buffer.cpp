#include "client/desktop/tools/tuning/vehicle_edit_buffer.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <stdexcept>

#include "common/content/load.h"
#include "common/content/text/text_file.h"
#include "common/content/vehicle_fields.h"
#include "common/content/vehicle_file.h"
#include "common/platform/file_system.h"
#include "common/platform/log.h"
#include "common/platform/output_file.h"

namespace switchback::desktop {
namespace {

constexpr const char* kModelNote =
    "# This vehicle has a glTF model, whose [model] table only the server knows. Copy it here "
    "from\n"
    "# the first file; if it has a collision key, remove the [[body.convex]] tables below.\n";

std::size_t hash_of(const FieldNode& fields) { return std::hash<std::string>()(to_toml(fields)); }

// The server chose the name, so only its letters and digits reach a path.
std::string file_stem(const std::string& name) {
  std::string stem;
  for (const char letter : lower_case(name)) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      stem += letter;
    } else if (!stem.empty() && stem.back() != '-') {
      stem += '-';
    }
  }
  if (stem.ends_with('-')) stem.pop_back();
  return stem.empty() ? "vehicle" : stem;
}

// Less the number of an earlier save, and short enough to take another.
std::string without_number(std::string_view name) {
  constexpr std::size_t kMaxSize = 56;  // bytes, of the 64 that a name may have
  const std::size_t mark = name.rfind(" #");
  if (mark != std::string_view::npos &&
      name.find_first_not_of("0123456789", mark + 2) == std::string_view::npos)
    name = name.substr(0, mark);
  return plain_text(name, kMaxSize);
}

// The hulls that the model gives are left for it to give again. Edited ones take their place.
FieldNode with_model(VehicleParams params, const VehicleParams& source, ModelParams model) {
  const auto points = &ConvexParams::points_m;
  if (!std::ranges::equal(params.body.convex, source.body.convex, {}, points, points)) {
    model.collision.reset();
    model.collision_nodes.clear();
  } else if (model.collision != ModelCollision::kBox &&
             (model.collision || !model.collision_nodes.empty())) {
    params.body.convex.clear();
  }
  return vehicle_fields(params, std::move(model));
}

}  // namespace

bool VehicleEditBuffer::follow(const VehicleParams& params) {
  FieldNode fields = vehicle_fields(params);
  known_.erase(known_.begin(), std::ranges::find(known_, hash_of(fields)));
  if (!known_.empty()) return false;
  *this = {};
  known_ = {hash_of(fields)};
  original_ = fields_ = std::move(fields);
  name_ = params.name;
  has_look_ = params.look != nullptr;
  return true;
}

void VehicleEditBuffer::commit() {
  problems_.clear();
  pending_.reset();
  edited_ = hash_of(fields_) != hash_of(original_);
  try {
    pending_ = parse_vehicle(to_toml(fields_), "draft");
    name_ = pending_->name;
  } catch (const InputError& error) {
    std::istringstream lines(error.what());
    // Each starts as in "draft:12: ".
    for (std::string line; std::getline(lines, line);) {
      problems_.push_back(line.substr(line.find(' ') + 1));
    }
  }
}

void VehicleEditBuffer::revert() {
  fields_ = original_;
  commit();
}

void VehicleEditBuffer::send_pending(TuningClient& tuning_client, VehicleId vehicle) {
  if (!pending_ || !tuning_client.tune(vehicle, *pending_)) return;
  known_.push_back(hash_of(vehicle_fields(*pending_)));
  pending_.reset();
}

std::string VehicleEditBuffer::file_text(const std::string& name, const std::string& source) const {
  FieldNode named = fields_;
  named.find("name")->text = name;
  std::string text = to_toml(named);
  if (!has_look_) return text;
  try {
    if (std::filesystem::is_regular_file(source)) {
      const auto [params, model] = load_vehicle_with_model(source);
      if (model) return to_toml(with_model(parse_vehicle(text, "draft"), params, *model));
    }
  } catch (const std::runtime_error& error) {
    log::warning("the [model] table is not saved: {}", error.what());
  }
  return kModelNote + text;
}

std::string VehicleEditBuffer::save(const std::string& folder, const std::string& source) const {
  const std::string name = without_number(name_);
  const std::string stem = folder + '/' + file_stem(name);
  const FolderLock lock(stem);  // or another client might pick the same number
  for (int number = 1;; ++number) {
    std::string path = fmt::format("{}-{}.toml", stem, number);
    if (std::filesystem::exists(std::filesystem::symlink_status(path))) continue;
    write_file(path, file_text(fmt::format("{} #{}", name, number), source));
    return path;
  }
}

}  // namespace switchback::desktop
