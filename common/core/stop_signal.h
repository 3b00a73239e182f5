// Lets a main loop end in good order on SIGTERM, SIGINT or SIGHUP.
#pragma once

namespace switchback {

// From now on those three only set a flag, and cut short a sleep or a poll. Under `nohup`, SIGHUP
// stays ignored. SIGPIPE and SIGXFSZ are ignored, so that a closed pipe or a file at its limit is
// an error like any other.
void catch_stop_signals();

// Whether one of those signals has come. Safe on any thread.
bool stop_requested();

}  // namespace switchback
