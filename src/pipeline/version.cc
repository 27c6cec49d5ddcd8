#include "patchlex/patchlex.h"

namespace patchlex {

std::string_view Version() { return PATCHLEX_VERSION; }

}  // namespace patchlex
