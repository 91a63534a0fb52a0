#include "arrayport/provider.h"

AP_EXPORT void vendor_start(void) {}
