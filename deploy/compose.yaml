# One coordinator on SQLite, and workers. From this folder:
#
#   export BISMAR_TOKEN=$(openssl rand -hex 32)
#   docker compose up --detach --build --wait coordinator
#   export BISMAR_WORKER_TOKEN=$(bismar token create compose --role worker --trusted)
#   docker compose up --detach
#   bismar submit alea-evangelii --wait
name: bismar

x-bismar: &bismar
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  coordinator:
    <<: *bismar
    build: &build
      context: ..
      dockerfile: deploy/Dockerfile
    command: [serve, --listen, "0.0.0.0:7420", --db, /data/bismar.db]
    environment:
      BISMAR_TOKEN: ${BISMAR_TOKEN:?set BISMAR_TOKEN to the first admin's token}
    # Turn on TLS before you publish the port beyond this machine.
    ports: ["127.0.0.1:7420:7420"]
    volumes: ["database:/data"]
    tmpfs: [/tmp]
    ulimits:
      nofile: 65536
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:7420/healthz"]
      interval: 5s

  worker:
    <<: *bismar
    build: *build
    command:
      - worker
      - --server=http://coordinator:7420
      - --spool=/data/spool
      - --cache=/data/builds
      # Outside engines: run those that a token sends, or list one from the folder that is mounted below.
      # - --allow-programs-from=first-admin
      # - --engine=mine=/engines/my-engine
    environment:
      # Until it is set, the coordinator refuses the worker.
      BISMAR_TOKEN: ${BISMAR_WORKER_TOKEN:-}
      # A fit keeps its positions in a temporary file.
      TMPDIR: /data
    volumes:
      - spool:/data
      # - ./engines:/engines:ro
    depends_on:
      coordinator:
        condition: service_healthy

volumes:
  database:
  spool:
