processor:
  - if: x86_64
    then: avx2
  - portable
