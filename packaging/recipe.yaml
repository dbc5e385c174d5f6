# The conda package. docs/packaging.md says how to build it.
context:
  version: 0.1.0

package:
  name: gridstride
  version: ${{ version }}

source:
  path: ..

build:
  # A solver takes the highest number that the processor allows.
  number: ${{ 1 if processor == "avx2" else 0 }}
  string: ${{ processor }}_h${{ hash }}_${{ 1 if processor == "avx2" else 0 }}
  script:
    file: build.sh
    env:
      USE_AVX2: ${{ "ON" if processor == "avx2" else "OFF" }}
  # What is precompiled has a checksum and no search path, so it is left as it is.
  dynamic_linking:
    binary_relocation: [bin/*, lib/**, libexec/*]
  prefix_detection:
    ignore: [share/gridstride/precompiled/*]

requirements:
  build:
    - cmake >=3.22
    - ninja
    - nodejs >=20
  # The compiler is here and not under `build`: the one that builds the grader also compiles cases.
  host:
    - cuda-version 13.0.*
    - cuda-nvcc-impl
    - gxx_impl_${{ target_platform }} 14.*
    - sysroot_${{ target_platform }} 2.28.*
    - cli11 2.*
    - if: x86_64
      then: cmark-gfm
    - cpp-httplib <0.53
    - eigen 3.4.*
    - elfutils
    - fmt <13
    - gtest 1.*
    - icu
    - libarchive
    - libffi
    - libseccomp
    - nlohmann_json 3.*
    - openssl 3.*
    - pugixml
    - yaml-cpp
  # Each library adds itself here, with its headers, which a course's own cases need.
  run:
    # A solver takes 12.9 where NVIDIA's driver is too old for 13.
    - cuda-version >=12.9,<13.1
    - cuda-nvcc-impl
    - ${{ pin_compatible("gxx_impl_" ~ target_platform, upper_bound="x") }}
    - sysroot_${{ target_platform }} 2.28.*
    - if: processor == "avx2"
      then: _x86_64-microarch-level >=3
  ignore_run_exports:
    from_package: [cuda-nvcc-impl]

tests:
  - script: bash main_job.sh
    files:
      recipe: [main_job.sh]

about:
  summary: CUDA course and grader that needs no GPU
  description: Runs a student's CUDA on a checking simulator, and names the mistake.
