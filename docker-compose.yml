# `docker compose up`, then `docker compose exec tactusd tactusd address`. See docs/hosting.md.
# Put MUSIC, PORT, PUID, PGID and any TACTUS_* setting in a file named .env beside this one.

x-daemon: &daemon
  build:
    context: .
    dockerfile: deploy/Dockerfile
    args:
      PUID: ${PUID:-1000}
      PGID: ${PGID:-1000}
  env_file:
    - path: .env
      required: false
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  tactusd:
    <<: *daemon
    ports: ["${PORT:-8443}:8443"]
    volumes:
      - data:/data
      - ${MUSIC:-./music}:/music:ro

  # `docker compose --profile cluster up` adds a second node, and nginx in front of both.
  tactusd-2:
    <<: *daemon
    profiles: [cluster]
    volumes:
      - data-2:/data
      - ${MUSIC:-./music}:/music:ro

  proxy:
    image: nginx:stable-alpine
    profiles: [cluster]
    restart: unless-stopped
    ports: ["${CLUSTER_PORT:-9443}:9443"]
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - data:/first-node:ro
    depends_on:
      tactusd: {condition: service_healthy}
      tactusd-2: {condition: service_started}

volumes:
  data:
  data-2:
