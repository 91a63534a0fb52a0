/* A plugin that only describes devices, with the one fault that FLAVOUR names. */
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "arrayport/provider.h"

#define SOUND 1
#define CPU_ONLY 2
#define NO_DEVICE 3
#define SHORT_TABLE 4
#define TOO_SHORT 5
#define NEWER_TABLE 6
#define NO_TABLE 7
#define NO_ENTRY 8
#define WRONG_VERSION 9
#define NULL_FUNCTION 10
#define ENDLESS 11
#define FEW_OPERANDS 12
#define UNDEFINED_SYMBOL 13
#define LOST_DEPENDENCY 14
#define CRASHING 15
#define EXITING 16
#define BROKEN_DRIVER 17

/* A CPU, then a GPU without f64, then two GPUs with it. */
static ap_status describe(uint32_t index, ap_device_info* info, ap_error* error) {
  if (FLAVOUR == CRASHING) abort();
  if (FLAVOUR == EXITING) exit(0);
  const uint32_t count = FLAVOUR == NO_DEVICE || FLAVOUR == BROKEN_DRIVER ? 0
                         : FLAVOUR == CPU_ONLY                            ? 1
                                                                          : 4;
  if (index >= count && FLAVOUR != ENDLESS) {
    strcpy(error->message, "the driver\nis missing");
    return FLAVOUR == BROKEN_DRIVER ? AP_DEVICE_LOST : AP_UNSUPPORTED;
  }
  info->kind = index == 0 ? AP_DEVICE_CPU : AP_DEVICE_GPU;
  strcpy(info->name, "Fixture");
  memset(info->architecture, 'x', sizeof info->architecture); /* with no terminator */
  info->memory_bytes = 4096;
  info->largest_buffer_bytes = 1024;
  info->element_types = index == 1 ? 1U << AP_F32 : 1U << AP_F32 | 1U << AP_F64;
  info->compute_units = 3;
  strcpy(info->properties, "clock_khz=5\nstray\nnote=a=b");
  if (FLAVOUR != SHORT_TABLE) {
    info->max_operands = FLAVOUR == FEW_OPERANDS ? 4 : 32;
    info->max_scalars = 128;
  }
  return AP_OK;
}

static void never_called(void) {}
void vendor_start(void);

#if FLAVOUR == NO_ENTRY
#define arrayport_provider some_other_name
#endif

AP_EXPORT const ap_provider* arrayport_provider(const ap_host* host) {
  static ap_provider table;
#define FILL(function) table.function = (__typeof__(table.function))never_called
  FILL(open), FILL(close), FILL(alloc), FILL(free), FILL(write), FILL(read);
  FILL(prepare), FILL(run), FILL(release), FILL(sync), FILL(extension);
  table.describe = describe;
  table.struct_size = sizeof table;
  table.contract_version = FLAVOUR == WRONG_VERSION ? 2 : host->contract_version;
  if (FLAVOUR == SHORT_TABLE) table.struct_size = offsetof(ap_provider, extension);
  if (FLAVOUR == TOO_SHORT) table.struct_size = offsetof(ap_provider, sync);
  if (FLAVOUR == NEWER_TABLE) table.struct_size = 1U << 30;
  if (FLAVOUR == NULL_FUNCTION) table.run = NULL;
#if FLAVOUR == UNDEFINED_SYMBOL || FLAVOUR == LOST_DEPENDENCY
  vendor_start();
#endif
  return FLAVOUR == NO_TABLE ? NULL : &table;
}
