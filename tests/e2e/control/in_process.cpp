// The graphics driver is unloaded before exit, so LeakSanitizer takes what it held for leaks.
// NOLINTNEXTLINE(*-reserved-identifier, *-identifier-naming): the sanitizer's name for it
extern "C" int __lsan_is_turned_off() { return 1; }
