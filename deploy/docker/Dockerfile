# docker build -f deploy/docker/Dockerfile -t rokade .
# docker build -f deploy/docker/Dockerfile -t rokade:compilers --build-arg VARIANT=compilers .

# Has cargo, gcc, g++ and make.
ARG RUST_IMAGE=rust:1-bookworm
# Has /bin/sh, and a C library no older than RUST_IMAGE's.
ARG BASE_IMAGE=debian:bookworm-slim
# `slim`, or `compilers` for workers that build engines from git.
ARG VARIANT=slim

FROM ${RUST_IMAGE} AS build
WORKDIR /src
COPY . .
RUN CARGO_PROFILE_RELEASE_STRIP=true cargo install --locked --no-track --path crates/cli --root /out \
    && mkdir /empty \
    && rm -rf target

FROM ${BASE_IMAGE} AS slim
# For webhooks, and for coordinators with a public certificate.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/

FROM ${RUST_IMAGE} AS compilers
ENV CARGO_HOME=/data/cargo

FROM ${VARIANT}
COPY --from=build /out/bin/ /usr/local/bin/
COPY LICENSE-APACHE LICENSE-MIT /usr/share/doc/rokade/
# A new volume takes the owner of the folder that it covers.
COPY --from=build --chown=10001:10001 /empty /data
COPY --from=build --chown=10001:10001 /empty /join
USER 10001:10001
ENV HOME=/data ROKADE_DATA=/data ROKADE_LISTEN=0.0.0.0:7433
WORKDIR /data
EXPOSE 7433
ENTRYPOINT ["rokade"]
CMD ["serve"]
