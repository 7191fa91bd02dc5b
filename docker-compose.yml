# Put POSTGRES_PASSWORD and REDIS_PASSWORD in a file named .env beside this one, then: docker compose up
# docs/hosting.md has the settings.
name: corazon

x-service: &service
  restart: unless-stopped
  logging:
    options: {max-size: 20m, max-file: "5"}

x-corazon: &corazon
  <<: *service
  build: .
  init: true
  env_file: .env
  environment:
    DATABASE_URL: postgresql://corazon@${CORAZON_BACKEND:-postgres}:15432/corazon
    REDIS_URL: redis://${CORAZON_BACKEND:-redis}:16379/0
    # Apart from the URLs, the passwords need no escaping.
    PGPASSWORD: &postgres-password ${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD=<a long random password> in a file named .env}
    REDIS_PASSWORD: &redis-password ${REDIS_PASSWORD:?Put REDIS_PASSWORD=<a long random password> in a file named .env}
  volumes:
    - ${CORAZON_VOLUME:-data}:/data
    - kernels:/kernels
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *corazon
    command: corazon web --host 0.0.0.0 --port 8000
    ports:
      - ${CORAZON_LISTEN:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import *; build_opener(ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *corazon
    command: corazon worker
    deploy:
      replicas: ${CORAZON_WORKERS:-1}
    healthcheck:
      test: [CMD, corazon, manage, check_worker]
      interval: 60s
      start_period: 120s

  # These two are on unusual ports, so that they can be opened to workers elsewhere beside the host's own servers.
  postgres:
    <<: *service
    image: postgres:17
    # By default it logs each statement that fails, and a statement can hold a job's ID.
    command: postgres -p 15432 -c max_connections=300 -c log_min_error_statement=panic -c log_error_verbosity=terse
    environment:
      POSTGRES_USER: corazon
      POSTGRES_PASSWORD: *postgres-password
    ports:
      - ${CORAZON_BACKEND:-127.0.0.1}:15432:15432
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "15432", --username, corazon]
      interval: 5s

  # It needs no volume: the queue is in the database, and a message only says that there is work.
  redis:
    <<: *service
    image: redis:8
    command: [redis-server, --port, "16379", --save, "", --requirepass, *redis-password]
    environment:
      REDISCLI_AUTH: *redis-password
    ports:
      - ${CORAZON_BACKEND:-127.0.0.1}:16379:16379
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "16379", ping]
      interval: 5s

volumes:
  data:
  database:
  kernels:
