#include "client/desktop/tools/tuning/draft.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "client/replica/workshop.h"
#include "common/content/load.h"
#include "common/content/vehicle_fields.h"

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
  for (const char letter : name) {
    if (letter >= 'A' && letter <= 'Z') {
      stem += static_cast<char>(letter - 'A' + 'a');
    } else if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
      stem += letter;
    } else if (!stem.empty() && stem.back() != '-') {
      stem += '-';
    }
  }
  if (stem.ends_with('-')) stem.pop_back();
  return stem.empty() ? "vehicle" : stem;
}

}  // namespace

void Draft::follow(const VehicleParams& params) {
  FieldNode fields = vehicle_fields(params);
  known_.erase(known_.begin(), std::ranges::find(known_, hash_of(fields)));
  if (!known_.empty()) return;
  *this = {};
  known_ = {hash_of(fields)};
  original_ = fields_ = std::move(fields);
  name_ = params.name;
  has_look_ = params.look != nullptr;
}

void Draft::commit() {
  problems_.clear();
  due_.reset();
  edited_ = hash_of(fields_) != hash_of(original_);
  try {
    due_ = parse_vehicle(to_toml(fields_), "draft");
    name_ = due_->name;
  } catch (const InputError& error) {
    std::istringstream lines(error.what());
    // Each starts as in "draft:12: ".
    for (std::string line; std::getline(lines, line);) {
      problems_.push_back(line.substr(line.find(' ') + 1));
    }
  }
}

void Draft::revert() {
  fields_ = original_;
  commit();
}

void Draft::send_if_due(Workshop& workshop, VehicleId vehicle) {
  if (!due_ || !workshop.tune(vehicle, *due_)) return;
  known_.push_back(hash_of(vehicle_fields(*due_)));
  due_.reset();
}

std::string Draft::save(const std::string& folder) const {
  std::filesystem::create_directories(folder);
  std::string path;
  for (int number = 1; path.empty() || std::filesystem::exists(path); ++number) {
    path = fmt::format("{}/{}-{}.toml", folder, file_stem(name_), number);
  }
  std::ofstream file(path);
  file << (has_look_ ? kModelNote : "") << to_toml(fields_);
  file.close();
  if (!file) throw std::runtime_error(fmt::format("{}: cannot be written", path));
  return path;
}

}  // namespace switchback::desktop
