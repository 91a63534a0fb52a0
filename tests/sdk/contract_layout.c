/* The contract compiles as strict C99, and no field that a built plugin relies on has moved. */
#include <stddef.h>

#include "arrayport/provider.h"

/* C99 has no static assertion, but an array cannot have a negative size. */
#define AT(type, field, offset) \
  typedef char type##_##field##_stays[offsetof(type, field) == (offset) ? 1 : -1]
#define SIZE(type, size) typedef char type##_never_grows[sizeof(type) == (size) ? 1 : -1]

SIZE(ap_error, 1024);
SIZE(ap_scalar, 16);
SIZE(ap_instruction, 12);
AT(ap_instruction, args, 6);

#if UINTPTR_MAX == UINT64_MAX
SIZE(ap_operand, 88);
AT(ap_operand, length, 80);
AT(ap_program, scalar_count, 20);
AT(ap_operation, parameters, 16);
AT(ap_workspace_sizes, host_bytes, 16);
AT(ap_arguments, scalar_count, 100);
AT(ap_device_info, max_scalars, 324);
AT(ap_open_options, client, 24);
AT(ap_host, interrupted, 16);
AT(ap_provider, extension, 96);
#endif
