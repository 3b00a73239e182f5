// What to tell the user while a session is not yet, or no longer, playing.
#pragma once

#include <optional>

#include "client/desktop/session/client_session.h"
#include "client/desktop/ui/notice.h"

namespace switchback::desktop {

// Nothing while playing.
std::optional<ui::Notice> notice_of(const ClientSession& session, const ClientOptions& options);

}  // namespace switchback::desktop
