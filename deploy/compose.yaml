# The bot behind Caddy. With the token and DOMAIN in the repository's .env, run this from its root:
#   docker compose --env-file .env -f deploy/compose.yaml up -d --build
name: guandan

services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: ../.env
    environment:
      GUANDAN_DB: /data/guandan.db
      GUANDAN_WEB_URL: https://${DOMAIN:?put your domain in .env}
      # Only Caddy can reach these, as no port is published.
      GUANDAN_WEB_LISTEN: 0.0.0.0:8081
      GUANDAN_WEBHOOK_LISTEN: 0.0.0.0:8080
    volumes: [data:/data]
    init: true
    stop_grace_period: 20s
    restart: unless-stopped

  caddy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
      TABLE_UPSTREAM: bot:8081
      WEBHOOK_UPSTREAM: bot:8080
    ports: ["80:80", "443:443"]
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]
    restart: unless-stopped

volumes:
  data:
  certificates:
