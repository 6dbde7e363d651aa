# One image for each service, and `cli` for the `cubemark` command. From the repository's root:
#   docker build --file infra/Dockerfile --build-arg SERVICE=voting --tag cubemark-voting .
ARG BASE=python:3.13.18-slim-trixie

FROM ${BASE} AS common
WORKDIR /source
COPY requirements.lock infra/image/contents.py infra/image/assemble.py ./
RUN python3 assemble.py libraries common /opt/cubemark

FROM common AS build
ARG SERVICE
RUN python3 assemble.py libraries "${SERVICE}" /opt/cubemark
COPY . .
RUN python3 assemble.py code "${SERVICE}" /opt/cubemark

FROM ${BASE}
# Fargate gives a task's volume the owner that the image's VOLUME has. With no VOLUME, only root could write to it.
RUN useradd --uid 10001 --home-dir /tmp --no-create-home cubemark && chown cubemark /tmp
VOLUME /tmp
COPY --from=build /opt/cubemark /opt/cubemark
ENV PATH=/opt/cubemark/bin:${PATH} HOME=/tmp PYTHONUNBUFFERED=1
# Compose puts the service's secrets here, as .env.
WORKDIR /run/cubemark
USER 10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=8s --start-period=60s CMD ["python", "-m", "cubemark_runtime", "check"]
ENTRYPOINT ["python", "-m", "cubemark_runtime"]
