# One server with PostgreSQL and Redis. Put POSTGRES_PASSWORD, and any variable of docs/configuration.md, in .env.
services:
  shelfrank:
    build: .
    env_file: .env
    environment:
      DATABASE_URL: postgres://shelfrank:${POSTGRES_PASSWORD:?Put letters and digits in .env}@postgres/shelfrank
      REDIS_URL: redis://redis
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: shelfrank
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username shelfrank
      interval: 2s
      retries: 30
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped

  # Holds only wake-up messages and rate counters, so it needs no volume.
  redis:
    image: redis:7
    restart: unless-stopped

volumes:
  data:
  postgres:
