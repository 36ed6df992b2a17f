FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN useradd --uid 10001 parlor
COPY --from=build /src/target/release/parlor /usr/local/bin/
USER 10001
ENV PARLOR_HOST=0.0.0.0
EXPOSE 8080
ENTRYPOINT ["parlor"]
CMD ["serve"]
