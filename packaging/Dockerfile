# The container image. Its context is a channel that holds the conda package; see docs/packaging.md.
FROM mambaorg/micromamba:2 AS micromamba

FROM debian:12-slim AS install
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
COPY --from=micromamba /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY . /channel
# An image runs on other processors than the one that builds it.
ARG PROCESSOR=portable
RUN micromamba create --yes --prefix /opt/gridstride --override-channels \
    --channel file:///channel --channel conda-forge "gridstride=*=${PROCESSOR}_*"

FROM debian:12-slim
COPY --from=install /opt/gridstride /opt/gridstride
RUN useradd --create-home --uid 1000 student
# The cache is where any id can write, for `docker run --user`.
ENV PATH=$PATH:/opt/gridstride/bin LANG=C.UTF-8 GRIDSTRIDE_CACHE=/tmp/gridstride
USER student
WORKDIR /home/student
CMD ["bash"]
