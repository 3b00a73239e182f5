# The server, the bots and the tools, without GDAL. From the repository's root:
#   docker build -f docker/Dockerfile -t switchback .
# With --platform linux/arm64 on x86-64 it cross-compiles, and only the last stage needs emulation.
ARG BASE=debian:12-slim
# The same, or one that already has the compiler and the libraries.
ARG BUILD_BASE=${BASE}

FROM --platform=${BUILDPLATFORM} ${BUILD_BASE} AS build
ARG TARGETARCH
WORKDIR /src
COPY scripts scripts
RUN scripts/install server checkout \
 && if [ "$TARGETARCH" = arm64 ] && [ "$(uname -m)" = x86_64 ]; then scripts/lib/cross/install-arm64; \
    else scripts/lib/cross/install-bullet; fi
COPY . .
ARG JOBS
# Objects are kept from one build to the next. With buildah, scripts/image points these at the
# host's own cache, whose keys include the language.
ARG CCACHE_DIR=/var/cache/ccache
ARG CCACHE_READONLY
ARG LANG
RUN --mount=type=cache,target=/var/cache/ccache \
    [ ! -d ~/.cache/switchback/arm64 ] || export CMAKE_TOOLCHAIN_FILE=/src/scripts/lib/cross/arm64.cmake; \
    cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release \
      -DSWITCHBACK_DESKTOP=OFF -DSWITCHBACK_GDAL=OFF -DSWITCHBACK_TESTS=OFF \
 && CCACHE_TEMPDIR=/tmp/ccache cmake --build build --parallel "${JOBS:-$(nproc)}" \
 && for component in server tools import; do \
      cmake --install build --strip --prefix /out --component "$component" || exit; \
    done
# The packages that own the libraries which the programs load.
RUN objdump -p /out/bin/* | awk '$1 == "NEEDED" && $2 !~ /^ld-/ { print "*/lib/*-linux-gnu/" $2 }' \
  | sort -u | xargs dpkg-query --search | cut -d: -f1 | sort -u >runtime-packages

FROM ${BASE}
COPY --from=build /src/runtime-packages /tmp/
RUN apt-get update \
 && xargs apt-get install -y --no-install-recommends </tmp/runtime-packages \
 && apt-get clean && rm -rf /var/lib/apt/lists/* /tmp/runtime-packages \
 && useradd --uid 10001 --user-group --no-create-home --no-log-init --shell /usr/sbin/nologin switchback \
 && install -d -o 10001 -g 10001 /data
COPY --from=build /out/bin/ /usr/local/bin/
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
# Variables and not flags, since a flag would beat the operator's variable.
ENV SWITCHBACK_STATE_DIR=/data SWITCHBACK_HTTP=127.0.0.1:7778 SWITCHBACK_BEHIND_PROXY=true
VOLUME /data
EXPOSE 7777/udp
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s --retries=2 \
  CMD ["switchback-server", "--check-health"]
ENTRYPOINT ["switchback-server"]
