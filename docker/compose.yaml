# Sweepyard with PostgreSQL and Kafka on one machine. docs/deployment.md has the commands.
name: sweepyard

x-settings: &settings
  QUARKUS_DATASOURCE_JDBC_URL: jdbc:postgresql://postgres:5432/sweepyard
  QUARKUS_DATASOURCE_USERNAME: sweepyard
  QUARKUS_DATASOURCE_PASSWORD: &database-password ${QUARKUS_DATASOURCE_PASSWORD:?write docker/.env with docker/new-secrets}
  KAFKA_BOOTSTRAP_SERVERS: kafka:9092
  SWEEPYARD_READ_TOKEN: ${SWEEPYARD_READ_TOKEN:?write docker/.env with docker/new-secrets}
  SWEEPYARD_ARTIFACTS: /var/lib/sweepyard/artifacts
  SWEEPYARD_MODEL_ROOT: /var/lib/sweepyard/models/folders
  HF_TOKEN: ${HF_TOKEN:-}

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-sweepyard: &sweepyard
  <<: *confined
  image: sweepyard:0.1.0
  pull_policy: never
  init: true
  environment:
    <<: *settings
    SWEEPYARD_MONITOR_PORT: "7733"
  volumes:
    - artifacts:/var/lib/sweepyard/artifacts
    - models:/var/lib/sweepyard/models
  depends_on:
    postgres: {condition: service_healthy}
    kafka: {condition: service_healthy}
  healthcheck:
    # The image has no curl.
    test:
      - CMD
      - bash
      - -c
      - exec 3<>/dev/tcp/127.0.0.1/7733 && printf 'GET /q/health/ready HTTP/1.0\r\nHost:localhost\r\n\r\n' >&3 && head -1 <&3 | grep -q ' 200'
    interval: 10s
    timeout: 5s
    start_period: 2m

services:
  server:
    <<: *sweepyard
    build: {context: .., dockerfile: docker/Dockerfile, target: jvm}
    command: [serve, --roles, "coordinator,reducer"]
    environment:
      <<: *settings
      SWEEPYARD_TOKEN: ${SWEEPYARD_TOKEN:?write docker/.env with docker/new-secrets}
      SWEEPYARD_READER_PASSWORD: ${SWEEPYARD_READER_PASSWORD:?write docker/.env with docker/new-secrets}
    ports: ["127.0.0.1:7733:7733"]

  worker:
    <<: *sweepyard
    command: [worker]
    stop_grace_period: 2m

  gpu-worker:
    <<: *sweepyard
    profiles: [gpu]
    image: sweepyard-cuda:0.1.0
    build: {context: .., dockerfile: docker/Dockerfile, target: cuda}
    command: [worker]
    stop_grace_period: 2m
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  postgres:
    <<: *confined
    image: postgres:17.11-bookworm
    user: "999:999"
    shm_size: 256m
    environment:
      POSTGRES_USER: sweepyard
      POSTGRES_PASSWORD: *database-password
      # The built-in locale makes Hangul count as letters in regular expressions.
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --locale-provider=builtin --builtin-locale=C.UTF-8
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which stays closed while the image sets up a new database.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sweepyard]
      interval: 5s
      start_period: 1m

  kafka:
    <<: *confined
    image: apache/kafka:4.1.2
    user: "1000:1000"
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_HEAP_OPTS: -Xmx512m
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/9092"]
      interval: 5s
      start_period: 1m

volumes:
  artifacts:
  models:
  postgres:
  kafka:
