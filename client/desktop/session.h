#include "client/desktop/session/client_session.h"
