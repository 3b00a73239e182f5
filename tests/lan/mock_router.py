"""Usage: mock_router.py ADDRESS QUIRK

A router with a quirk that miniupnpd cannot be given, for scripts/lib/check-lan, which runs it in a
network namespace. It forwards nothing, and prints each request for a mapping.
"""

import http.server
import re
import socket
import socketserver
import struct
import sys
import threading
import time

ADDRESS, QUIRK = sys.argv[1:]
OUTSIDE = "100.64.0.9" if QUIRK.endswith("private") else "203.0.113.5"
SERVICE = "urn:schemas-upnp-org:service:"
DESCRIPTION = f"""<root><device><serviceList>
<service><serviceType>{SERVICE}WANCommonInterfaceConfig:1</serviceType></service>
<service><serviceType>{SERVICE}WANIPConnection:1</serviceType><controlURL>/control</controlURL>
</service></serviceList></device></root>"""
entry: dict[str, str] = {}


def serve_nat_pmp() -> None:
    server = socket.socket(type=socket.SOCK_DGRAM)
    server.bind((ADDRESS, 5351))
    print("ready", flush=True)
    while True:
        request, sender = server.recvfrom(64)
        if request[1] == 0:
            body = socket.inet_aton(OUTSIDE)
        else:
            port, lease = struct.unpack("!4xH2xI", request)
            print("map" if lease else "unmap", flush=True)
            body = struct.pack("!HHI", port, port, min(lease, 4))
        if QUIRK == "pmp-slow":  # long enough for the request to be repeated, and answered twice
            time.sleep(0.3)
        result = 2 if QUIRK == "pmp-refusing" else 0
        server.sendto(struct.pack("!BBHI", 0, 128 + request[1], result, 1) + body, sender)


def serve_ssdp() -> None:
    server = socket.socket(type=socket.SOCK_DGRAM)
    server.bind(("", 1900))
    server.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP,
                      socket.inet_aton("239.255.255.250") + socket.inet_aton(ADDRESS))
    print("ready", flush=True)
    reply = f"HTTP/1.1 200 OK\r\nST: upnp:rootdevice\r\nLOCATION: http://{ADDRESS}:5000/\r\n\r\n"
    while True:
        server.sendto(reply.encode(), server.recvfrom(2048)[1])


def answer(action: str, arguments: dict[str, str]) -> dict[str, str]:
    if action == "GetStatusInfo":
        return {"NewConnectionStatus": "Connected"}
    if action == "GetExternalIPAddress":
        return {"NewExternalIPAddress": OUTSIDE}
    if action == "GetSpecificPortMappingEntry":
        return entry or {"errorCode": "714"}
    print("map" if action == "AddPortMapping" else "unmap", flush=True)
    if action == "DeletePortMapping":
        entry.clear()
    elif QUIRK == "upnp-permanent":
        return {"errorCode": "725"}
    elif entry and QUIRK == "upnp-strict":
        return {"errorCode": "718"}
    elif QUIRK != "upnp-forgetful":
        entry.update(arguments)
    return {}


class Handler(http.server.BaseHTTPRequestHandler):
    def reply(self, body: str) -> None:
        self.send_response(500 if "errorCode" in body else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        for letter in body:
            self.wfile.write(letter.encode())
            time.sleep(QUIRK == "upnp-trickle")

    def do_GET(self) -> None:
        self.reply(DESCRIPTION)

    def do_POST(self) -> None:
        request = self.rfile.read(int(self.headers["Content-Length"])).decode()
        action = self.headers["SOAPAction"].strip('"').partition("#")[2]
        values = answer(action, dict(re.findall(r"<(New\w+)>([^<]*)", request)))
        self.reply(f"<r>{''.join(f'<{key}>{value}</{key}>' for key, value in values.items())}</r>")


if QUIRK.startswith("pmp"):
    serve_nat_pmp()
socketserver.TCPServer.allow_reuse_address = True
web = socketserver.ThreadingTCPServer((ADDRESS, 5000), Handler)
threading.Thread(target=web.serve_forever, daemon=True).start()
serve_ssdp()
