format: 1
title: A lesson that is marked for speed

lessons:
  - name: matmul
    title: A matrix product, as fast as you can
    kind: host
    build: optimized
    reference_ms: 0.0215
    points:
      - {name: right products, points: 6}
      - {name: speed, points: 4, speed: {from: 0.25, to: 0.9}}
