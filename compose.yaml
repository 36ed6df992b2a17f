# Two servers on one PostgreSQL, behind a load balancer with no stickiness.
services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: parlor
      # PostgreSQL reads it only when it makes the volume, so it must stay the same.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put a password of letters and digits in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=parlor]
      interval: 2s
      retries: 30
    restart: unless-stopped

  parlor:
    build: .
    deploy: { replicas: 2 }
    environment:
      PARLOR_DATABASE: postgres://parlor:${POSTGRES_PASSWORD}@database/parlor
      PARLOR_PUBLIC_URL: ${PARLOR_PUBLIC_URL:-http://127.0.0.1:8080}
      PARLOR_TRUSTED_PROXIES: "1"
    depends_on:
      database: { condition: service_healthy }
    restart: unless-stopped

  balancer:
    image: nginx:1.28
    ports: ["127.0.0.1:8080:80"]
    configs: [{ source: balancer, target: /etc/nginx/conf.d/default.conf }]
    depends_on: [parlor]
    restart: unless-stopped

configs:
  balancer:
    content: |
      server {
        listen 80;
        # A request's path holds its session id.
        access_log off;
        error_log stderr crit;
        resolver 127.0.0.11 valid=10s;
        location / {
          set $$servers parlor:8080;
          proxy_pass http://$$servers;
          proxy_http_version 1.1;
          proxy_buffering off;
          proxy_set_header Host $$http_host;
          proxy_set_header X-Forwarded-For $$proxy_add_x_forwarded_for;
          proxy_set_header Upgrade $$http_upgrade;
          proxy_set_header Connection $$http_connection;
        }
      }

volumes:
  database:
