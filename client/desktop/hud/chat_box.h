// Recent lines of chat, and a field to write one.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "client/replica/view.h"

namespace switchback::desktop::ui {

class ChatBox {
 public:
  void add(const ChatLine& line, double now);
  void open() { draft_.emplace(); }
  // While it is, keys write and do not drive.
  bool is_open() const { return draft_.has_value(); }

  // Editing takes the keys as they come, so that none is lost between slow frames.
  void type(std::string_view text);
  void erase_last();
  // Closes the field, and returns what it held.
  std::string submit();

  void draw(double now) const;

 private:
  struct Entry {
    std::string text;
    bool from_server = false;
    double time = 0;
  };

  std::deque<Entry> entries_;
  std::optional<std::string> draft_;
};

// Removes the last character of UTF-8 text, if it has one.
void pop_character(std::string& text);

}  // namespace switchback::desktop::ui
