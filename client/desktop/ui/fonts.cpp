#include "client/desktop/ui/fonts.h"

#include <imgui.h>
#include <imgui_internal.h>

#include <array>
#include <vector>

#include "client/desktop/platform/font_paths.h"
#include "common/content/text/text_file.h"
#include "common/platform/log.h"

namespace switchback::desktop::ui {
namespace {

// Building takes tens of milliseconds, which other people's chat should not cost each frame.
constexpr double kRebuildPeriod = 0.5;  // s

// Pairs of first and last code points, and then 0. The letters are Latin, Greek and Cyrillic.
using Ranges = std::vector<ImWchar>;
constexpr std::array<ImWchar, 7> kLetters{0x20, 0x24f, 0x370, 0x4ff, 0x2010, 0x2027, 0};
constexpr std::array<ImWchar, 3> kDigits{0x20, 0x3f, 0};

bool is_letter(unsigned code) {
  for (std::size_t i = 0; i + 1 < kLetters.size(); i += 2) {
    if (code <= kLetters[i + 1]) return code >= kLetters[i] || i == 0;
  }
  return false;
}

void add_rare_glyphs(std::string_view text, std::set<std::uint16_t>& glyphs, std::size_t limit) {
  while (!text.empty() && glyphs.size() < limit) {
    unsigned code = 0;
    const int size = ImTextCharFromUtf8(&code, text.data(), text.data() + text.size());
    text.remove_prefix(std::clamp<std::size_t>(static_cast<std::size_t>(size), 1, text.size()));
    if (!is_letter(code)) glyphs.insert(static_cast<std::uint16_t>(code));
  }
}

void add_latin(const std::string& weight, float pixels, const ImWchar* ranges) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.SizePixels = pixels;
  config.OversampleH = 2;
  if (const std::optional<std::string> path = find_font(weight)) {
    atlas.AddFontFromFileTTF(path->c_str(), pixels, &config, ranges);
  } else {
    config.SizePixels *= 0.85F;  // the built-in font is wider
    atlas.AddFontDefault(&config);
  }
}

// Fills the gaps of the font that was added last.
void merge_chinese(std::string& bytes, float pixels, const ImWchar* ranges) {
  if (bytes.empty()) return;
  ImFontConfig config;
  config.MergeMode = true;
  config.OversampleH = 1;
  config.PixelSnapH = true;
  config.FontDataOwnedByAtlas = false;
  // Its strokes are finer than Inter's, and it needs a little more room to be read.
  config.RasterizerMultiply = 1.25F;
  ImGui::GetIO().Fonts->AddFontFromMemoryTTF(bytes.data(), static_cast<int>(bytes.size()),
                                             1.08F * pixels, &config, ranges);
}

}  // namespace

void Fonts::want(std::string_view text) { add_rare_glyphs(text, wanted_, kMaxWanted); }

bool Fonts::refresh(float scale, const Catalog& catalog, double now) {
  const bool lacking = wanted_.size() != built_wanted_ && now - built_at_ >= kRebuildPeriod;
  if (!lacking && scale == scale_ && catalog.language() == language_) return false;
  built_wanted_ = wanted_.size();
  scale_ = scale;
  language_ = catalog.language();
  built_at_ = now;
  build(catalog);
  return true;
}

void Fonts::build(const Catalog& catalog) {
  std::set<std::uint16_t> rare = wanted_;
  for (const auto& [key, text] : catalog.texts()) add_rare_glyphs(text, rare, SIZE_MAX);
  Ranges ranges(kLetters.begin(), kLetters.end() - 1);
  for (const std::uint16_t code : rare) ranges.insert(ranges.end(), {code, code});
  ranges.push_back(0);
  if (chinese_font_.empty() && !rare.empty()) {
    if (const auto path = find_chinese_font()) chinese_font_ = read_file(*path, 64 * kMebibyte);
  }
  if (chinese_font_.empty() && language_ == Language::kTraditionalChinese) {
    log::warning("no font for Chinese is installed; on Debian it is fonts-wqy-microhei");
  }

  ImGuiIO& io = ImGui::GetIO();
  io.Fonts->Clear();
  for (const auto& [weight, size] :
       {std::pair{"Medium", 17.0F}, {"Medium", 14.0F}, {"SemiBold", 26.0F}}) {
    add_latin(weight, size * scale_, ranges.data());
    merge_chinese(chinese_font_, size * scale_, ranges.data());
  }
  add_latin("Bold", 58 * scale_, kDigits.data());
  io.Fonts->Build();
  io.Fonts->ClearInputData();  // which points to `ranges`
  io.FontGlobalScale = 1 / scale_;
}

}  // namespace switchback::desktop::ui
