# From the repository's root: docker build -f deploy/Dockerfile -t bismar .
FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --profile fleet --locked --package bismar \
    && cp target/fleet/bismar /usr/local/bin/bismar

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /data --create-home bismar
COPY --from=build /usr/local/bin/bismar /usr/local/bin/bismar
USER 10001
# A coordinator keeps its SQLite file here, and a worker its unsent results.
WORKDIR /data
EXPOSE 7420
ENTRYPOINT ["bismar"]
CMD ["--help"]
