#include "client/desktop/hud/chat_box.h"

#include <utility>

#include "client/desktop/ui/theme.h"
#include "client/desktop/ui/translation.h"

namespace switchback::desktop::ui {
namespace {

constexpr std::size_t kKeptLines = 7;
constexpr double kShownSeconds = 12;
constexpr std::size_t kLongestLine = 240;  // bytes, as the replica sends

}  // namespace

void ChatBox::add(const ChatLine& line, double now) {
  const bool from_server = line.from.empty();
  entries_.push_back(
      {from_server ? catalog().relay(line.text) : line.from + ": " + line.text, from_server, now});
  if (entries_.size() > kKeptLines) entries_.pop_front();
}

void ChatBox::type(std::string_view text) {
  if (draft_ && draft_->size() + text.size() <= kLongestLine) *draft_ += text;
}

void ChatBox::erase_last() {
  if (draft_) pop_character(*draft_);
}

std::string ChatBox::submit() { return std::exchange(draft_, std::nullopt).value_or(""); }

void ChatBox::draw(double now) const {
  const auto shown = [&](const Entry& entry) { return draft_ || now - entry.time < kShownSeconds; };
  if (!draft_ && (entries_.empty() || !shown(entries_.back()))) return;
  begin_card("chat", {kMargin, ImGui::GetIO().DisplaySize.y - kMargin - 40}, {0, 1}, 380);
  for (const Entry& entry : entries_) {
    if (shown(entry))
      paragraph(entry.text, entry.from_server ? kFaintColor : kTextColor, Font::kSmall);
  }
  if (draft_) paragraph(tr("chat.say", *draft_));
  ImGui::End();
}

void pop_character(std::string& text) {
  const auto continues = [](char byte) { return (static_cast<unsigned char>(byte) >> 6U) == 2; };
  while (!text.empty() && continues(text.back())) text.pop_back();
  if (!text.empty()) text.pop_back();
}

}  // namespace switchback::desktop::ui
