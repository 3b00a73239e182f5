# A server on UDP port 7777, and bots that drive on it:
#   docker compose -f docker/compose.yaml up --build
name: switchback

x-switchback: &switchback
  build:
    context: ..
    dockerfile: docker/Dockerfile
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  server:
    <<: *switchback
    # All the bots come from one address.
    command: [--level, "${LEVEL:-valley}", --max-per-address, "${BOTS:-8}"]
    ports: ["7777:7777/udp"]
    volumes: ["state:/data"]

  bots:
    <<: *switchback
    entrypoint: [switchback-bots]
    command: [--connect, "server:7777", --count, "${BOTS:-8}"]
    depends_on: [server]

volumes:
  state:
