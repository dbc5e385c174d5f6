# Builds and tries the conda packages and the container image, for x86-64 and Arm. A tag such as
# v1.2.3 also publishes them; a run by hand publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { platform: linux-64, runner: ubuntu-24.04 }
          - { platform: linux-aarch64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    env:
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - name: Check that the tag is the recipe's version
        if: github.event_name == 'push'
        run: |
          grep -Fx "  version: ${GITHUB_REF_NAME#v}" packaging/recipe.yaml

      - uses: mamba-org/setup-micromamba@v3
        with:
          environment-name: packaging
          create-args: rattler-build
          init-shell: none

      - name: Build and try the packages
        shell: micromamba-shell {0}
        run: rattler-build build --recipe packaging --channel conda-forge --output-dir "$RUNNER_TEMP/output"

      - name: Gather the channel
        run: |
          mkdir -p channel "$RUNNER_TEMP/release"
          cp -R "$RUNNER_TEMP/output/$PLATFORM" "$RUNNER_TEMP/output/noarch" channel
          chmod -R a+rX channel
          tar -cf "$RUNNER_TEMP/release/gridstride-channel-$PLATFORM.tar" channel

      - name: Build and try the image
        run: |
          docker build --file packaging/Dockerfile --tag "gridstride:$PLATFORM" \
            --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" channel
          docker run --rm --network none "gridstride:$PLATFORM" bash -c "$(cat packaging/main_job.sh)"
          docker save --output "$RUNNER_TEMP/release/image-$PLATFORM.tar" "gridstride:$PLATFORM"

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: ${{ runner.temp }}/release
          retention-days: 7
          overwrite: true

  # Apart from the build, so that nothing is published unless both processors passed.
  publish:
    if: github.event_name == 'push'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true

      - name: Publish the image
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}
          version=${GITHUB_REF_NAME#v}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          for platform in linux-64 linux-aarch64; do
            docker load --input "image-$platform.tar"
            docker tag "gridstride:$platform" "$image:$version-$platform"
            docker push "$image:$version-$platform"
          done
          docker buildx imagetools create --tag "$image:$version" --tag "$image:latest" \
            "$image:$version-linux-64" "$image:$version-linux-aarch64"

      - name: Publish the channels
        run: >-
          gh release create "$GITHUB_REF_NAME" gridstride-channel-*.tar --repo "$GITHUB_REPOSITORY"
          --verify-tag --notes "CHANGELOG.md lists the changes, and docs/setup.md says how to install."
