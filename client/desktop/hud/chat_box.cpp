#include "client/desktop/hud/chat_box.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/desktop/characters/driver_characters.h"
#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"
#include "client/desktop/ui/utf8.h"
#include "proto/messages/messages.h"

namespace switchback::desktop::ui {
namespace {

constexpr std::size_t kMaxLines = 7;
constexpr double kShownSeconds = 12;
constexpr double kMaxSpokenLineAge = 3;  // s

}  // namespace

void ChatBox::add(const ChatLine& line, double now) {
  const bool from_server = line.from.empty();
  entries_.push_back({from_server ? line.text : line.from + ": " + line.text, from_server, now});
  if (entries_.size() > kMaxLines) entries_.pop_front();
}

void ChatBox::add_spoken_lines(const HudFrame& frame, DriverCharacters& drivers, double now) {
  std::vector<hud::SpokenLine> lines = frame.values.all<hud::SpokenLine>();
  std::ranges::stable_sort(lines, {}, &hud::SpokenLine::tick);
  const auto own = frame.values.game.list(of_player(frame.values.player), hud::SpokenLine::kName);
  for (const hud::SpokenLine& line : lines) {
    const auto is_same = [&](const hud::SpokenLine& other) {
      return other.tick == line.tick && other.speaker == line.speaker && other.text == line.text;
    };
    const bool is_old = std::abs(frame.values.seconds_since(line.tick)) > kMaxSpokenLineAge;
    if (std::ranges::any_of(spoken_, is_same)) continue;
    // A line to this player is never too old, since it may have waited while the level loaded.
    const auto read = [](const auto& entry) { return from_value<hud::SpokenLine>(entry.value); };
    if (is_old && std::ranges::none_of(own, is_same, read)) continue;
    const auto speaker = std::ranges::find(frame.players, line.speaker, &PlayerView::vehicle);
    const bool is_named = line.speaker != kNoVehicle && speaker != frame.players.end();
    const std::string text = frame.values.text(line.text);
    add({is_named ? frame.values.name_of(*speaker) : "", text}, now);
    drivers.start_speaking(line.speaker, text.size());
  }
  spoken_ = std::move(lines);
}

void ChatBox::type(std::string_view text) {
  if (typed_ && typed_->size() + text.size() <= kMaxChatSize) *typed_ += text;
}

void ChatBox::erase_last() {
  if (typed_) typed_->erase(character_before(*typed_, typed_->size()));
}

std::string ChatBox::submit() { return std::exchange(typed_, std::nullopt).value_or(""); }

void ChatBox::draw(double now, float clearance) const {
  const auto shown = [&](const Entry& entry) { return typed_ || now - entry.time < kShownSeconds; };
  if (!typed_ && (entries_.empty() || !shown(entries_.back()))) return;
  begin_card("chat", {kMargin, ImGui::GetIO().DisplaySize.y - kMargin - clearance}, {0, 1}, 380);
  for (const Entry& entry : entries_) {
    if (shown(entry))
      paragraph(entry.text, entry.from_server ? kFaintColor : kTextColor, Font::kSmall);
  }
  if (typed_) paragraph(tr("chat.say", *typed_));
  ImGui::End();
}

}  // namespace switchback::desktop::ui
