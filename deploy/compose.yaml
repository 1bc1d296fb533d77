# One server, with a TLS proxy, Prometheus and Grafana. docs/deploy.md has the steps.
name: tickbox

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # this driver rotates the logs

services:
  tickbox:
    <<: *service
    image: tickbox
    build:
      context: ..
      dockerfile: deploy/container/Dockerfile
    command: [serve, "${GAME:-coins}"]
    environment:
      TICKBOX_THREADS: 2
      TICKBOX_DATA: /var/lib/tickbox
      TICKBOX_SECRET_FILE: /run/secrets/secret
      TICKBOX_ADMIN_TOKEN_FILE: /run/secrets/admin-token
      TICKBOX_KEY_FILE: /run/secrets/server.key
      TICKBOX_TRUSTED_PROXY: 172.30.77.2
      TICKBOX_PUBLIC_METRICS: "true" # so that Prometheus needs no admin token; the proxy blocks /metrics
      TICKBOX_DRAIN_TIMEOUT: 120
    stop_grace_period: 150s
    read_only: true
    ports:
      - 7777-7778:7777-7778/udp # one port per thread
      - 127.0.0.1:7780:7780 # the admin API
    secrets: [secret, admin-token, server.key]
    volumes: [data:/var/lib/tickbox]

  proxy:
    <<: *service
    image: caddy:2
    cap_add: [NET_BIND_SERVICE]
    environment:
      PROXY_SITE: ${DOMAIN:?the name that players use, such as play.example.com}
      PROXY_TLS: ${TLS:?an email address for the certificate authority, or internal for a local certificate}
      PROXY_UPSTREAM: tickbox:7780
    ports: ["80:80", "443:443"]
    networks:
      default:
        ipv4_address: 172.30.77.2
    volumes:
      - ./proxy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  prometheus:
    <<: *service
    image: prom/prometheus:v2.53.0
    ports: [127.0.0.1:9090:9090]
    volumes:
      - ./prometheus:/etc/prometheus:ro
      - metrics:/prometheus

  grafana:
    <<: *service
    image: grafana/grafana:11.6.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana-password
    ports: [127.0.0.1:3000:3000]
    secrets: [grafana-password]
    volumes:
      - ./grafana/datasource.yml:/etc/grafana/provisioning/datasources/tickbox.yml:ro
      - ./grafana/provider.yml:/etc/grafana/provisioning/dashboards/tickbox.yml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/tickbox.json:ro
      - grafana:/var/lib/grafana

networks:
  default:
    ipam:
      config:
        - subnet: 172.30.77.0/24
          gateway: 172.30.77.1
          ip_range: 172.30.77.128/25 # so that no other container is given the proxy's address

secrets:
  secret: { file: secrets/secret }
  admin-token: { file: secrets/admin-token }
  server.key: { file: secrets/server.key }
  grafana-password: { file: secrets/grafana-password }

volumes:
  data:
  certificates:
  metrics:
  grafana:
