FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN useradd --uid 10001 parlor && install -d -o parlor /data
COPY --from=build /src/target/release/parlor /src/target/release/colorsort /usr/local/bin/
USER 10001
ENV PARLOR_HOST=0.0.0.0 PARLOR_DATABASE=/data/parlor.db
VOLUME /data
EXPOSE 8080
# The image has no curl, and bash can open a socket.
HEALTHCHECK CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/${PARLOR_PORT:-${PORT:-8080}} && printf 'GET /health HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q ' 200 ' <&3"]
ENTRYPOINT ["parlor"]
CMD ["serve"]
