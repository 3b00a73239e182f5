// What differs between cpp-httplib 0.11 and 0.18, and between the systems beneath it.
#pragma once

#include <httplib.h>

#include <functional>
#include <string>
#include <utility>

namespace switchback {

// For `shutdown`. Windows has the same numbers under other names.
inline constexpr int kStopSending = 1;
inline constexpr int kStopBoth = 2;

using EnqueueResult = decltype(std::declval<httplib::TaskQueue>().enqueue({}));

class HttplibServer : public httplib::Server {
 protected:
  // A template, so that only the call that this version has is compiled.
  template <class Self = HttplibServer>
  void process_last_request(httplib::Stream& stream,
                            const std::function<void(httplib::Request&)>& setup) {
    Self& self = *this;
    bool closed = false;
    if constexpr (std::is_void_v<EnqueueResult>) {
      self.process_request(stream, true, closed, setup);
    } else {
      std::string host;
      int port = 0;
      stream.get_remote_ip_and_port(host, port);
      self.process_request(stream, host, port, "", 0, true, closed, setup);
    }
  }
};

}  // namespace switchback
