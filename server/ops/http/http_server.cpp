#include "server/ops/http/http_server.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <list>
#include <mutex>
#include <string_view>
#include <system_error>

#include "common/content/text/text_file.h"
#include "common/platform/clock.h"
#include "common/platform/log.h"
#include "common/platform/socket.h"
#include "server/ops/http/httplib_versions.h"

namespace switchback {
namespace {

constexpr int kListenBacklog = 512;  // the library's is 5
constexpr double kLingerTime = 0.5;  // s
constexpr std::chrono::milliseconds kSweepInterval{20};

// Its own thread closes it, since the library lets no sweep run while it is out of descriptors.
struct HttpConnection {
  void close() {
    const std::scoped_lock lock(mutex);
    if (socket != INVALID_SOCKET)
      httplib::detail::close_socket(std::exchange(socket, INVALID_SOCKET));
  }

  socket_t socket;
  std::atomic<double> deadline;
  std::atomic<bool> waits_for_client = false;
  std::mutex mutex;  // so that no sweep uses the socket's number once it is closed
  std::future<void> task;
};

// The library bounds neither the size of the headers nor the time of a whole request.
class BoundedStream final : public httplib::Stream {
 public:
  BoundedStream(httplib::Stream& inner, HttpConnection& connection)
      : inner_(inner), connection_(connection) {}

  ssize_t read(char* into, size_t size) override {
    if (received_.size() >= kMaxHttpRequestSize) return -1;
    is_writing_ = false;
    connection_.waits_for_client = true;
    const ssize_t count = inner_.read(into, std::min(size, kMaxHttpRequestSize - received_.size()));
    connection_.waits_for_client = false;
    if (count > 0) received_.append(into, static_cast<std::size_t>(count));
    return count;
  }
  // The inner stream would not write to a client that has closed its own half, as netcat does.
  ssize_t write(const char* bytes, size_t size) override {
    if (!std::exchange(is_writing_, true)) connection_.deadline = steady_seconds() + kHttpTimeout;
    connection_.waits_for_client = true;
    const ssize_t count = httplib::detail::send_socket(socket(), bytes, size, 0);
    connection_.waits_for_client = false;
    return count;
  }
  bool is_readable() const override { return true; }
  bool is_writable() const override { return true; }
  void get_remote_ip_and_port(std::string& ip, int& port) const override {
    inner_.get_remote_ip_and_port(ip, port);
  }
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  socket_t socket() const override { return connection_.socket; }

  // Lets the client finish. To close with bytes unread would reset it, and lose the response.
  void linger() {
    shutdown(socket(), kStopSending);
    connection_.deadline = steady_seconds() + kLingerTime;
    connection_.waits_for_client = true;
    std::string ignored(4096, '\0');
    while (inner_.read(ignored.data(), ignored.size()) > 0) continue;
  }
  const std::string& received() const { return received_; }

 private:
  httplib::Stream& inner_;
  HttpConnection& connection_;
  std::string received_;
  bool is_writing_ = false;
};

// Takes `word`, in any case, and the blanks after it from the front of `text`.
bool consume(std::string_view& text, std::string_view word) {
  if (lower_case(text.substr(0, word.size())) != word) return false;
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t", word.size())));
  return true;
}

// From the bytes as they came, since the library would take a % in a token for an escape.
std::string bearer_token(std::string_view request) {
  for (std::size_t end = request.find("\r\n"); end != 0 && end != std::string_view::npos;
       end = request.find("\r\n")) {
    std::string_view line = request.substr(0, end);
    request.remove_prefix(end + 2);
    if (consume(line, "authorization:") && consume(line, "bearer ")) {
      return std::string(line.substr(0, line.find_last_not_of(" \t") + 1));
    }
  }
  return "";
}

// Leaves the headers that say where the body ends. Given the others, the library would unpack
// bodies, parse forms, and compress or repeat parts of responses, none of it bounded.
void filter_headers(httplib::Request& request, std::string_view received) {
  httplib::Headers kept{{"Bearer", bearer_token(received)}};
  for (const char* name : {"Content-Length", "Transfer-Encoding", "Expect"}) {
    if (request.has_header(name)) kept.emplace(name, request.get_header_value(name));
  }
  if (!kept.contains("Content-Length")) kept.emplace("Content-Length", "0");
  request.headers = std::move(kept);
  request.ranges.clear();
}

void describe_library_error(const httplib::Request& /*request*/, httplib::Response& response) {
  if (!response.body.empty()) return;
  const std::string problem =
      response.status == 413
          ? fmt::format("a body has at most {} bytes", kMaxHttpBody)
          : fmt::format("the request is malformed, has over {} bytes or took over {} s",
                        kMaxHttpRequestSize, kHttpTimeout);
  response.set_content(fmt::format("{{\"error\": \"{}\"}}\n", problem), "application/json");
}

void call_handler(const HttpServer::Handler& handler, const httplib::Request& request,
                  httplib::Response& response) {
  if (request.body.size() > kMaxHttpBody) {  // it came in chunks
    response.status = 413;
    return;
  }
  const HttpResponse ours =
      handler({.from = resolve_address(request.remote_addr,
                                       static_cast<std::uint16_t>(request.remote_port)),
               .method = request.method == "HEAD" ? "GET" : request.method,
               .path = request.path,
               .bearer = request.get_header_value("Bearer"),
               .body = request.body});
  response.status = ours.status;
  response.set_content(ours.body, ours.type);
  for (const auto& [name, value] : ours.headers) response.set_header(name, value);
}

}  // namespace

class HttpServer::Impl final : public HttplibServer {
 public:
  explicit Impl(const HttpServer::Handler& handler) {
    const Handler route = std::bind_front(call_handler, handler);
    const std::string any = "[\\s\\S]*";
    Get(any, route).Post(any, route).Put(any, route).Patch(any, route).Delete(any, route);
    Options(any, route).set_error_handler(Handler(describe_library_error));
    set_payload_max_length(kMaxHttpBody).set_idle_interval(kSweepInterval);
    set_default_headers({{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}});
    // The default is SO_REUSEPORT, with which a second server would silently share the port.
    set_socket_options(prepare_listener);
    new_task_queue = [this] { return new InlineQueue(*this); };
  }

  Address open(const Address& address) {
    const std::string host = host_text(address.host);
    const int port = address.port == 0                  ? bind_to_any_port(host)
                     : bind_to_port(host, address.port) ? address.port
                                                        : -1;
    if (port < 0 || ::listen(svr_sock_, kListenBacklog) != 0) {
      const std::error_code error = take_socket_error();
      throw std::system_error(error, "--http: cannot open TCP " + to_string(address));
    }
    return {address.host, static_cast<std::uint16_t>(port)};
  }

  // The library gives up at most errors of `accept`, such as a lack of memory.
  void run(const Address& address) {
    for (listen_after_bind(); !stopping; listen_after_bind()) {
      log::warning("HTTP cannot accept connections, and will try again");
      std::this_thread::sleep_for(std::chrono::seconds(1));
      if (bind_to_port(host_text(address.host), address.port)) ::listen(svr_sock_, kListenBacklog);
    }
  }

  // The library's `stop` does nothing until its loop has begun, so the loop itself calls it.
  std::atomic<bool> stopping = false;

 private:
  // In place of the library's thread pool, whose queue has no bound and which idle clients fill.
  struct InlineQueue final : httplib::TaskQueue {
    explicit InlineQueue(Impl& owner) : server(owner) {}
    EnqueueResult enqueue(std::function<void()> accept) override {
      accept();
      return static_cast<EnqueueResult>(true);
    }
    void on_idle() override { server.sweep(kMaxHttpConnections); }
    void shutdown() override { server.sweep(0); }

    Impl& server;
  };

  // On the accepting thread.
  bool process_and_close_socket(socket_t socket) override {
    sweep(kMaxHttpConnections - 1);
    HttpConnection& connection = connections_.emplace_back(socket, steady_seconds() + kHttpTimeout);
    try {
      connection.task = std::async(std::launch::async, log::with_same_sink([this, &connection] {
                                     serve(connection);
                                     connection.close();
                                   }));
    } catch (const std::system_error& error) {
      log::warning("no thread for an HTTP request: {}", error.what());
    }
    return true;
  }

  void serve(HttpConnection& connection) try {
    const auto exchange = [&](httplib::Stream& inner) {
      BoundedStream stream(inner, connection);
      process_last_request(stream,
                           [&](auto& request) { filter_headers(request, stream.received()); });
      stream.linger();
      return true;
    };
    httplib::detail::process_client_socket(connection.socket, kHttpTimeout, 0, kHttpTimeout, 0,
                                           exchange);
  } catch (const std::exception& error) {
    log::warning("an HTTP request failed: {}", error.what());
  }

  // Closes the connections that are done or overdue, and the oldest idle ones beyond `limit`.
  void sweep(std::size_t limit) {
    if (stopping && limit > 0) stop();  // with 0 it has stopped, and must not be told twice
    do {
      for (auto each = connections_.begin(); each != connections_.end();) {
        const bool evict = each->waits_for_client &&
                           (connections_.size() > limit || steady_seconds() > each->deadline);
        if (const std::scoped_lock lock(each->mutex); evict) shutdown(each->socket, kStopBoth);
        const auto wait = evict ? kSweepInterval : std::chrono::milliseconds(0);
        if (each->task.valid() && each->task.wait_for(wait) != std::future_status::ready) {
          ++each;
          continue;
        }
        each->close();
        each = connections_.erase(each);
      }
      if (connections_.size() > limit) connections_.front().task.wait_for(kSweepInterval);
    } while (connections_.size() > limit);
  }

  std::list<HttpConnection> connections_;  // the oldest first
};

HttpServer::HttpServer(const Address& address, const Handler& handler)
    : impl_(std::make_unique<Impl>(handler)),
      address_(impl_->open(address)),
      thread_(log::with_same_sink([this] { impl_->run(address_); })) {}

HttpServer::~HttpServer() {
  impl_->stopping = true;
  thread_.join();
}

}  // namespace switchback
