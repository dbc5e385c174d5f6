#pragma once

struct Particle {
  char kind;
  double position;
};

struct Step {
  double speed;
  int count;
};
