# From the top of the checkout:  docker build -f docker/Dockerfile -t sctrack .
FROM python:3.12-slim

RUN --mount=type=bind,target=/source pip install --no-cache-dir "/source[all]"

# The user may be any that owns the mounted files, so caches go where everyone can write.
ENV HOME=/tmp
USER 1000:1000
WORKDIR /data
ENTRYPOINT ["sctrack"]
CMD ["--help"]
