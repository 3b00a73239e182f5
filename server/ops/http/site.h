// What a server answers over HTTP: its health, its metrics and the admin routes.
#pragma once

#include "server/ops/http/acceptor.h"
#include "server/ops/http/admin.h"
#include "server/ops/http/exchange.h"

namespace switchback {

class Run;

class Site {
 public:
  // Answers on threads of its own from now on. The run outlives this.
  Site(const Address& address, Run& run);

  const Address& address() const { return acceptor_.address(); }  // as bound

 private:
  HttpAnswer answer(const HttpRequest& request);

  Run& run_;
  Admin admin_;
  Acceptor acceptor_;
};

}  // namespace switchback
