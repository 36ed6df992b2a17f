FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN useradd --uid 10001 parlor && install -d -o parlor /data
COPY --from=build /src/target/release/parlor /src/target/release/colorsort /usr/local/bin/
# `parlor bench` checks a model's HTTPS endpoint against these.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
USER 10001
ENV PARLOR_HOST=0.0.0.0 PARLOR_DATABASE=/data/parlor.db PARLOR_JOURNALS=/data/runs
VOLUME /data
EXPOSE 8080
# The image has no curl, and bash can open a socket. Like the server, this passes over a PARLOR_PORT of tcp://.
HEALTHCHECK CMD ["bash", "-c", "port=${PARLOR_PORT##*://*} && exec 3<>/dev/tcp/127.0.0.1/${port:-${PORT:-8080}} && printf 'GET /health HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q ' 200 ' <&3"]
ENTRYPOINT ["parlor"]
CMD ["serve"]
