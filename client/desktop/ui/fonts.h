// The fonts, which hold only the glyphs in use: all of Chinese would not fit in a texture.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "client/desktop/text/catalog.h"

namespace switchback::desktop::ui {

class Fonts {
 public:
  // Beyond the catalog's. Further ones are drawn as question marks.
  static constexpr std::size_t kMaxWanted = 1024;

  // Its glyphs will be there within a second, if an installed font has them.
  void want(std::string_view text);
  // Between frames. Makes Dear ImGui's fonts anew if they lack something or are not sharp at
  // `scale` pixels to a unit, and returns whether it did. `now` is in seconds.
  bool refresh(float scale, const Catalog& catalog, double now);

 private:
  void build(const Catalog& catalog);

  std::set<std::uint16_t> wanted_;
  std::size_t built_wanted_ = 0;
  float scale_ = 0;
  Language language_ = Language::kEnglish;
  double built_at_ = 0;
  std::string chinese_font_;  // the file's bytes, once they were needed
};

}  // namespace switchback::desktop::ui
