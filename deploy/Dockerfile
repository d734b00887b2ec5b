# From the repository's root: docker build -f deploy/Dockerfile -t bismar .
#
# Workers can be sent engines, which need nothing here unless they are linked to further libraries. To list one instead:
#
#   FROM bismar
#   COPY my-engine /engines/
#   ENTRYPOINT ["bismar", "worker", "--engine", "mine=/engines/my-engine"]
#   CMD []
ARG RUST_IMAGE=docker.io/library/rust:1.95-bookworm
ARG BASE_IMAGE=docker.io/library/debian:bookworm-slim

FROM $RUST_IMAGE AS build
# `release` is much quicker to build, and as good for a worker.
ARG PROFILE=fleet
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --profile "$PROFILE" --locked --package bismar \
    && cp "target/$PROFILE/bismar" /usr/local/bin/bismar

FROM $BASE_IMAGE
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl libstdc++6 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --create-home bismar
COPY --from=build /usr/local/bin/bismar /usr/local/bin/bismar
USER 10001
# A coordinator keeps its SQLite file here, and a worker its unsent results and the programs that it is sent.
WORKDIR /data
EXPOSE 7420
ENTRYPOINT ["bismar"]
CMD ["--help"]
