#include "client/desktop/session/session_notice.h"

#include "client/desktop/ui/translation.h"

namespace switchback::desktop {
namespace {

using ui::Answer;
using ui::tr;

ui::Notice::Button way_out(const ClientOptions& options) {
  return {Answer::kLeave, options.menu ? tr("notice.back") : tr("notice.quit")};
}

ui::Notice end_notice(const ClientSession& session, const ClientOptions& options) {
  const bool played = session.level() != nullptr;
  ui::Notice notice{
      .title = played ? tr("notice.lost", options.server) : tr("notice.refused", options.server),
      .detail = as_sentence(session.translated(session.replica().coded_end_reason())),
      .buttons = {{Answer::kRetry, played ? tr("notice.reconnect") : tr("notice.retry")},
                  way_out(options)}};
  if (const auto& change = session.changed_key()) {
    notice.detail = tr("notice.key_changed");
    notice.small_print = tr("notice.both_keys", to_hex(change->known), to_hex(change->offered));
    notice.buttons.push_back({Answer::kTrustKey, tr("notice.trust")});
  }
  return notice;
}

}  // namespace

std::optional<ui::Notice> notice_of(const ClientSession& session, const ClientOptions& options) {
  const double progress = session.replica().content_progress();
  switch (session.replica().phase()) {
    case Phase::kConnecting:
      return ui::Notice{.title = tr("notice.connecting"),
                        .detail = tr("notice.waiting_for", options.server),
                        .waiting = true,
                        .buttons = {way_out(options)}};
    case Phase::kLoading:
      return ui::Notice{.title = tr("notice.loading"),
                        .detail = tr("notice.receiving", 100 * progress),
                        .progress = progress,
                        .buttons = {way_out(options)}};
    case Phase::kEnded:
      return end_notice(session, options);
    case Phase::kPlaying:
      break;
  }
  return std::nullopt;
}

}  // namespace switchback::desktop
