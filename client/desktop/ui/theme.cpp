#include "client/desktop/ui/theme.h"

#include <array>

#include "client/desktop/platform/system_files.h"

namespace switchback::desktop::ui {
namespace {

// Pairs of first and last code points: Latin, Greek, Cyrillic and punctuation; and digits.
constexpr std::array<ImWchar, 7> kLetters{0x20, 0x24f, 0x370, 0x4ff, 0x2010, 0x2027, 0};
constexpr std::array<ImWchar, 3> kDigits{0x20, 0x3f, 0};

void add_font(const std::string& weight, float pixels, const ImWchar* glyphs) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig config;
  config.SizePixels = pixels;
  config.OversampleH = 2;
  if (const std::optional<std::string> path = find_font(weight)) {
    atlas.AddFontFromFileTTF(path->c_str(), pixels, &config, glyphs);
  } else {
    config.SizePixels *= 0.85F;  // the built-in font is wider
    atlas.AddFontDefault(&config);
  }
}

float height_of(Font which) { return font(which)->FontSize * ImGui::GetIO().FontGlobalScale; }

}  // namespace

void load_fonts(float scale) {
  ImGuiIO& io = ImGui::GetIO();
  io.Fonts->Clear();
  add_font("Medium", 17 * scale, kLetters.data());
  add_font("Medium", 14 * scale, kLetters.data());
  add_font("SemiBold", 26 * scale, kLetters.data());
  add_font("Bold", 58 * scale, kDigits.data());
  io.Fonts->Build();
  io.FontGlobalScale = 1 / scale;
}

void apply_style() {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowRounding = kRounding;
  style.FrameRounding = 5;
  style.WindowBorderSize = 0;
  style.WindowPadding = {16, 14};
  style.FramePadding = {10, 6};
  style.ItemSpacing = {8, 6};
  style.Colors[ImGuiCol_WindowBg] = ImGui::ColorConvertU32ToFloat4(kPanel);
  style.Colors[ImGuiCol_FrameBg] = ImGui::ColorConvertU32ToFloat4(kTrack);
  style.Colors[ImGuiCol_PlotHistogram] = ImGui::ColorConvertU32ToFloat4(kInk);
}

ImFont* font(Font which) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(which)]; }

ImU32 ink_of(Color color) { return IM_COL32(color.red, color.green, color.blue, 255); }

ImVec2 text_size(Font which, std::string_view text) {
  return font(which)->CalcTextSizeA(height_of(which), FLT_MAX, 0, text.data(),
                                    text.data() + text.size());
}

void draw_text(Font which, ImVec2 at, float anchor, ImU32 ink, std::string_view text) {
  const ImVec2 size = text_size(which, text);
  ImGui::GetBackgroundDrawList()->AddText(font(which), height_of(which),
                                          {at.x - anchor * size.x, at.y - size.y / 2}, ink,
                                          text.data(), text.data() + text.size());
}

void draw_panel(ImVec2 from, ImVec2 to) {
  ImGui::GetBackgroundDrawList()->AddRectFilled(from, to, kPanel, kRounding);
}

void begin_card(const char* id, ImVec2 at, ImVec2 pivot, float width) {
  ImGui::SetNextWindowPos(at, ImGuiCond_Always, pivot);
  ImGui::SetNextWindowSize({width, 0});
  ImGui::Begin(id, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoFocusOnAppearing);
}

void paragraph(std::string_view text, ImU32 ink, Font which) {
  ImGui::PushFont(font(which));
  ImGui::PushStyleColor(ImGuiCol_Text, ink);
  ImGui::PushTextWrapPos();
  ImGui::TextUnformatted(text.data(), text.data() + text.size());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
  ImGui::PopFont();
}

}  // namespace switchback::desktop::ui
