#pragma once
#include "common/net/encryption/address_cookies.h"
#include "common/net/enet/cookie_request.h"
#include "common/net/enet/datagram_filter.h"
#define Knock CookieRequest
#define CookieJar AddressCookies
#define encode_knock encode_cookie_message
#define decode_knock decode_cookie_message
#define is_fit_from_client is_valid_from_client
#define is_fit_from_server is_valid_from_server
