// The graphics driver is unloaded before exit, so LeakSanitizer takes what it held for leaks.
// NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp,
// readability-identifier-naming)
extern "C" int __lsan_is_turned_off() { return 1; }
