# A Neo4j store and the lineage browser, for this computer only. See docs/stores.md.
name: sctrack

services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 or more characters, with no slash}
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_dbms_usage__report_enabled: "false"
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - neo4j-data:/data
    healthcheck:
      # The image takes every NEO4J_ variable for a setting, so the password is set for this command alone.
      test: ["CMD-SHELL", "NEO4J_PASSWORD=\"$${NEO4J_AUTH#*/}\" cypher-shell --username neo4j 'RETURN 1'"]
      interval: 10s
      timeout: 20s
      retries: 6
      start_period: 60s

  sctrack:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    # It listens on all of the container's addresses, and so asks for the token that it prints.
    command: [browse, --host, 0.0.0.0, --port, "8765", --no-open]
    init: true
    user: ${SCTRACK_USER:-1000:1000}
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      SCTRACK_STORE: bolt://neo4j:7687
      NEO4J_USERNAME: neo4j
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 or more characters, with no slash}
    ports:
      - 127.0.0.1:8765:8765
    volumes:
      - ${SCTRACK_DATA:-..}:/data

volumes:
  neo4j-data:
