#include "device/counters/counters.h"

namespace gridstride::device {

const std::vector<CounterField>& counterFields() {
  static const std::vector<CounterField> fields = {
      {"global_load_requests", &Counters::globalLoadRequests},
      {"global_load_sectors", &Counters::globalLoadSectors},
      {"global_load_ideal_sectors", &Counters::globalLoadIdealSectors},
      {"global_load_bytes", &Counters::globalLoadBytes},
      {"global_store_requests", &Counters::globalStoreRequests},
      {"global_store_sectors", &Counters::globalStoreSectors},
      {"global_store_ideal_sectors", &Counters::globalStoreIdealSectors},
      {"global_store_bytes", &Counters::globalStoreBytes},
      {"shared_load_requests", &Counters::sharedLoadRequests},
      {"shared_store_requests", &Counters::sharedStoreRequests},
      {"shared_bank_conflicts", &Counters::sharedBankConflicts},
      {"texture_requests", &Counters::textureRequests},
      {"texture_sectors", &Counters::textureSectors},
      {"surface_requests", &Counters::surfaceRequests},
      {"surface_sectors", &Counters::surfaceSectors},
      {"global_atomics", &Counters::globalAtomics},
      {"shared_atomics", &Counters::sharedAtomics},
      {"branches", &Counters::branches},
      {"divergent_branches", &Counters::divergentBranches},
      {"barriers", &Counters::barriers},
      {"shuffles", &Counters::shuffles},
      {"arithmetic", &Counters::arithmetic},
      {"flops", &Counters::flops},
      {"flop_instructions", &Counters::flopInstructions},
      {"warp_instructions", &Counters::warpInstructions},
      {"thread_instructions", &Counters::threadInstructions},
      {"tensor_instructions", &Counters::tensorInstructions},
      {"tensor_operations", &Counters::tensorOperations},
  };
  return fields;
}

Counters& Counters::operator+=(const Counters& other) {
  for (const CounterField& field : counterFields()) this->*field.member += other.*field.member;
  return *this;
}

}  // namespace gridstride::device
