// Lets a main loop end in good order on SIGTERM or SIGINT.
#pragma once

namespace switchback {

// From now on SIGTERM and SIGINT only set a flag, and cut short a sleep or a poll. SIGPIPE and
// SIGXFSZ are ignored, so that a closed pipe or a file at its limit is an error like any other.
void catch_stop_signals();

// Whether one of those signals has come. Safe on any thread.
bool stop_requested();

}  // namespace switchback
