# The server, the bots and the tools, without GDAL. From the repository's root:
#   docker build -f docker/Dockerfile -t switchback .
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts scripts
RUN scripts/install server
COPY . .
RUN cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release \
      -DSWITCHBACK_DESKTOP=OFF -DSWITCHBACK_GDAL=OFF -DSWITCHBACK_TESTS=OFF \
 && cmake --build build --parallel "$(nproc)" \
 && strip build/bin/*
# The packages that own the libraries which the programs load.
RUN ldd build/bin/* | awk '$2 == "=>" { print "*/" $1 }' | sort -u | xargs dpkg-query --search \
  | cut -d: -f1 | sort -u >runtime-packages

FROM ${BASE}
COPY --from=build /src/runtime-packages /tmp/
RUN apt-get update \
 && xargs apt-get install -y --no-install-recommends </tmp/runtime-packages \
 && apt-get clean && rm -rf /var/lib/apt/lists/* /tmp/runtime-packages \
 && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin switchback \
 && install -d -o 10001 -g 10001 /data
COPY --from=build /src/build/bin/ /usr/local/bin/
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
# The server keeps its key here. Clients that know it by one key refuse another.
ENV XDG_STATE_HOME=/data
VOLUME /data
EXPOSE 7777/udp
ENTRYPOINT ["switchback-server", "--bind", "0.0.0.0"]
