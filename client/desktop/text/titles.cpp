#include "client/desktop/text/titles.h"

#include <algorithm>

#include "common/content/text/text_file.h"

namespace switchback::desktop {
namespace {

std::string text_for(const Catalog& catalog, const std::string& table, const std::string& name,
                     const std::string& fallback) {
  std::string key = table + lower_case(name);
  std::ranges::replace_if(key, [](char letter) { return letter == ' ' || letter == '-'; }, '_');
  return catalog.has(key) ? catalog(key) : fallback;
}

}  // namespace

std::string vehicle_title(const Catalog& catalog, const std::string& name) {
  return text_for(catalog, "menu.vehicle.", name, name);
}

std::string level_title(const Catalog& catalog, const std::string& name) {
  return text_for(catalog, "menu.level.", name, name);
}

std::string vehicle_description(const Catalog& catalog, const std::string& name) {
  return text_for(catalog, "menu.description.", name, "");
}

}  // namespace switchback::desktop
