// What a server answers over HTTP: its health, its metrics and the admin routes.
#pragma once

#include "server/ops/http/http_server.h"

namespace switchback {

class DedicatedServer;

// The server outlives the handler.
HttpServer::Handler make_http_handler(DedicatedServer& server);

}  // namespace switchback
