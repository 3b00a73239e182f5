// What a server answers over HTTP: its health, its metrics and the admin routes.
#pragma once

#include "server/ops/http/admin_api.h"
#include "server/ops/http/http_server.h"

namespace switchback {

class DedicatedServer;

class HttpApi {
 public:
  // Answers on threads of its own from now on. The server outlives this.
  HttpApi(const Address& address, DedicatedServer& server);

  const Address& address() const { return http_.address(); }  // as bound

 private:
  HttpResponse handle(const HttpRequest& request);

  DedicatedServer& server_;
  AdminApi admin_;
  HttpServer http_;
};

}  // namespace switchback
