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
  # Docker's default driver keeps every line for ever.
  logging: {driver: local}

services:
  server:
    <<: *switchback
    environment:
      # Those with no value are taken from your shell, if it has them.
      SWITCHBACK_NAME:
      SWITCHBACK_LEVEL:
      SWITCHBACK_MODE:
      SWITCHBACK_MAX_PLAYERS:
      SWITCHBACK_THREADS:
      SWITCHBACK_PASSWORD:
      SWITCHBACK_ADMIN_TOKEN:
      SWITCHBACK_LOG_FORMAT:
      SWITCHBACK_HTTP: 0.0.0.0:7778
    ports:
      - 7777:7777/udp
      - 127.0.0.1:7778:7778
    volumes: ["state:/data"]

  bots:
    <<: *switchback
    entrypoint: [switchback-bots]
    command: [--connect, "server:7777", --count, "${BOTS:-8}"]
    environment: [SWITCHBACK_PASSWORD]
    healthcheck: {disable: true}
    depends_on:
      server: {condition: service_healthy}

volumes:
  state:
