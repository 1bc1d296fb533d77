# The server's image. From the top of the tree: docker build -f deploy/container/Dockerfile -t tickbox .
FROM debian:12-slim AS build
COPY . /src
RUN /src/run package

FROM debian:12-slim
# Installing the package generates secrets, which must not end up in the image.
RUN --mount=from=build,source=/src/build,target=/build \
    groupadd --gid 10001 tickbox && \
    useradd --uid 10001 --gid 10001 --home-dir /var/lib/tickbox --shell /usr/sbin/nologin tickbox && \
    install -d -o tickbox -g tickbox /var/lib/tickbox && \
    apt-get update && \
    apt-get install -y --no-install-recommends /build/tickbox_*.deb && \
    rm -rf /etc/tickbox /var/lib/apt/lists/*

# The user id is numeric, so that Kubernetes can check that it is not root.
USER 10001:10001
ENV TICKBOX_HOST=0.0.0.0 TICKBOX_HTTP_PORT=7780 TICKBOX_LOG_FORMAT=json
EXPOSE 7777/udp 7780/tcp
HEALTHCHECK --interval=10s --timeout=3s CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/$TICKBOX_HTTP_PORT && printf 'GET /healthz HTTP/1.0\\r\\n\\r\\n' >&3 && read -r _ status _ <&3 && [ $status = 200 ]"]
ENTRYPOINT ["tickbox"]
CMD ["serve", "coins"]
