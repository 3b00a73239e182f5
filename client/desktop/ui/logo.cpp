// The game's name, in letters that are drawn as roads are: one stroke, with tight bends.
#include <vector>

#include "client/desktop/ui/form_view.h"
#include "client/desktop/ui/theme.h"

namespace switchback::desktop {
namespace {

// On a grid that is 6 high, with y down.
constexpr float kHeight = 6;
constexpr float kSpacing = 2;
constexpr float kWeight = 1.15F;
constexpr float kSlant = 0.2F;
constexpr std::size_t kWhiteLetters = 6;

struct Letter {
  float width;
  std::vector<std::vector<ImVec2>> strokes;
};

std::vector<Letter> letters() {
  const Letter c{4, {{{4, 0}, {1, 0}, {0, 1}, {0, 5}, {1, 6}, {4, 6}}}};
  return {{4, {{{4, 0}, {1, 0}, {0, 1}, {0, 2}, {1, 3}, {3, 3}, {4, 4}, {4, 5}, {3, 6}, {0, 6}}}},
          {6, {{{0, 0}, {0, 5}, {1, 6}, {5, 6}, {6, 5}, {6, 0}}, {{3, 1.5F}, {3, 6}}}},
          {0, {{{0, 0}, {0, 6}}}},
          {4, {{{0, 0}, {4, 0}}, {{2, 0}, {2, 6}}}},
          c,
          {4, {{{0, 0}, {0, 6}}, {{4, 0}, {4, 6}}, {{0, 3}, {4, 3}}}},
          {4,
           {{{0, 0}, {3, 0}, {4, 1}, {4, 2}, {3, 3}, {4, 4}, {4, 5}, {3, 6}, {0, 6}, {0, 0}},
            {{0, 3}, {3, 3}}}},
          {4, {{{0, 6}, {0, 1}, {1, 0}, {3, 0}, {4, 1}, {4, 6}}, {{0, 3.6F}, {4, 3.6F}}}},
          c,
          {4, {{{0, 0}, {0, 6}}, {{0, 3}, {1.6F, 3}, {4, 0}}, {{1.6F, 3}, {4, 6}}}}};
}

}  // namespace

void draw_logo(float left, float top, float width) {
  const std::vector<Letter> word = letters();
  float span = kWeight + kSlant * kHeight - kSpacing;
  for (const Letter& letter : word) span += letter.width + kSpacing;
  const float unit = width / span;
  ImDrawList& canvas = *ImGui::GetBackgroundDrawList();
  float x = kWeight / 2;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const ImU32 color = i < kWhiteLetters ? ui::kTextColor : ui::kAccent;
    const auto place = [&](ImVec2 at) {
      return ImVec2{left + unit * (x + at.x + kSlant * (kHeight - at.y)), top + unit * at.y};
    };
    for (const std::vector<ImVec2>& stroke : word[i].strokes) {
      // Segment by segment, since Dear ImGui has no round joins.
      for (std::size_t end = 0; end < stroke.size(); ++end) {
        canvas.AddCircleFilled(place(stroke[end]), unit * kWeight / 2, color, 20);
        if (end == 0) continue;
        canvas.PathLineTo(place(stroke[end - 1]));
        canvas.PathLineTo(place(stroke[end]));
        canvas.PathStroke(color, 0, unit * kWeight);
      }
    }
    x += word[i].width + kSpacing;
  }
}

}  // namespace switchback::desktop
