// Keeps the heap on huge pages, where the system allows it. A tick with a thousand players touches
// thousands of small pages once each, and would spend much of its time looking them up.
#pragma once

namespace switchback {

class HugePages {
 public:
  // Before any thread is started, and before much is allocated.
  HugePages();

  // Covers what the heap has grown by. It costs nothing if that is nothing.
  void cover_heap();

 private:
  [[maybe_unused]] char* start_ = nullptr;
  [[maybe_unused]] char* end_ = nullptr;
};

}  // namespace switchback
