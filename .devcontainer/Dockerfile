# bin/grader installs the rest from conda-forge, into the volume at .gridstride/. A volume is needed
# because the compiler's headers differ in letter case alone, which macOS and Windows cannot keep.
FROM mambaorg/micromamba:2 AS micromamba

FROM mcr.microsoft.com/devcontainers/base:bookworm
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
RUN apt-get update && apt-get install -y --no-install-recommends clangd \
    && rm -rf /var/lib/apt/lists/*
ENV GRIDSTRIDE_ROUTE=conda
