// The interface's texts, in the language that it is set to.
#pragma once

#include "client/desktop/text/catalog.h"

namespace switchback::desktop::ui {

// That of the `Interface`, which Dear ImGui's context points to.
const Catalog& words();

template <class... Values>
std::string tr(std::string_view key, const Values&... values) {
  return words()(key, values...);
}

}  // namespace switchback::desktop::ui
