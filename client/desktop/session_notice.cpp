#include "client/desktop/session_notice.h"

#include "client/desktop/ui/words.h"

namespace switchback::desktop {
namespace {

ui::Notice end_notice(const Session& session, const std::string& server) {
  ui::Notice notice{(session.level() ? "Disconnected from " : "Could not join ") + server,
                    as_sentence(ui::words().relay(session.replica().end_reason())),
                    "Enter tries again  ·  Esc quits"};
  if (const auto& change = session.changed_key()) {
    notice.detail += " Its owner may have set it up anew, or someone may be posing as it.";
    notice.keys = fmt::format("Known key\n{}\n\nNew key\n{}\n\nY trusts the new key  ·  {}",
                              to_hex(change->known), to_hex(change->offered), notice.keys);
  }
  return notice;
}

}  // namespace

std::optional<ui::Notice> notice_of(const Session& session, const ClientOptions& options) {
  switch (session.replica().phase()) {
    case Phase::kConnecting:
      return ui::Notice{"Connecting", "Waiting for " + options.server + " to answer.", "Esc quits"};
    case Phase::kLoading:
      return ui::Notice{"Loading", "The server is sending its level and vehicles.", "Esc quits",
                        session.replica().content_progress()};
    case Phase::kEnded:
      return end_notice(session, options.server);
    case Phase::kPlaying:
      break;
  }
  return std::nullopt;
}

}  // namespace switchback::desktop
