// The interface's texts, in the language that it is set to.
#pragma once

#include "client/desktop/text/catalog.h"

namespace switchback::desktop::ui {

// The catalog of the `UiContext`, which Dear ImGui's context points to.
const Catalog& catalog();
// For users' text that goes straight to a widget of Dear ImGui's. See `Fonts::want`.
void want_glyphs(std::string_view text);

template <class... Values>
std::string tr(std::string_view key, const Values&... values) {
  return catalog()(key, values...);
}

}  // namespace switchback::desktop::ui
