#pragma once

namespace gridstride {

// The cores that this process may run on, which may be fewer than the machine has. At least 1.
unsigned usableCores();

}  // namespace gridstride
