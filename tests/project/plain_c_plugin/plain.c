/* A provider in C99 that uses the contract's header alone. It adds and multiplies f64.
 * Its table ends before `extension`, as that of a plugin built for an older contract would. */
#include <arrayport/provider.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MEMORY ((uint64_t)1 << 30)
#define LONGEST_PROGRAM 256

struct ap_plan {
  uint32_t length;
  ap_instruction code[LONGEST_PROGRAM];
};

static ap_status fail(ap_error* error, ap_status status, const char* message) {
  snprintf(error->message, sizeof error->message, "%s", message);
  return status;
}

static ap_status describe(uint32_t index, ap_device_info* info, ap_error* error) {
  ap_device_info whole = {.struct_size = sizeof whole,
                          .kind = AP_DEVICE_OTHER,
                          .name = "Plain C",
                          .memory_bytes = MEMORY,
                          .largest_buffer_bytes = MEMORY,
                          .element_types = (1U << AP_ELEMENT_TYPE_COUNT) - 1,
                          .compute_units = 1,
                          .max_operands = 16,
                          .max_scalars = 64};
  if (index > 0) return fail(error, AP_UNSUPPORTED, "there is one device");
  if (info->struct_size < whole.struct_size) whole.struct_size = info->struct_size;
  memcpy(info, &whole, whole.struct_size);
  return AP_OK;
}

static ap_status open_device(const ap_open_options* options, ap_context** context,
                             ap_error* error) {
  static char stateless;
  if (strchr(options->options_json, '"') != NULL) return fail(error, AP_INVALID, "no options");
  *context = (ap_context*)&stateless;
  return AP_OK;
}

static void close_device(ap_context* context) { (void)context; }

static ap_status allocate(ap_context* context, uint64_t size, ap_buffer** buffer, ap_error* error) {
  (void)context;
  *buffer = size <= MEMORY ? malloc(size) : NULL;
  return *buffer != NULL ? AP_OK : fail(error, AP_OUT_OF_MEMORY, "out of memory");
}

static void free_buffer(ap_context* context, ap_buffer* buffer) {
  (void)context;
  free(buffer);
}

static ap_status write_bytes(ap_context* context, ap_buffer* buffer, uint64_t offset,
                             const void* source, uint64_t size, ap_error* error) {
  (void)context, (void)error;
  memcpy((char*)buffer + offset, source, size);
  return AP_OK;
}

static ap_status read_bytes(ap_context* context, ap_buffer* buffer, uint64_t offset, void* target,
                            uint64_t size, ap_error* error) {
  (void)context, (void)error;
  memcpy(target, (char*)buffer + offset, size);
  return AP_OK;
}

static ap_status prepare(ap_context* context, const ap_operation* operation, ap_plan** plan,
                         ap_workspace_sizes* sizes, ap_error* error) {
  const ap_program* program = operation->parameters;
  (void)context, (void)sizes;
  if (strcmp(operation->name, AP_MAP) != 0 || program->instruction_count > LONGEST_PROGRAM) {
    return fail(error, AP_UNSUPPORTED, "only short maps");
  }
  for (uint32_t k = 0; k < program->instruction_count; ++k) {
    const unsigned opcode = program->instructions[k].opcode;
    if (program->instructions[k].type != AP_F64 ||
        (opcode > AP_OP_SCALAR && opcode != AP_OP_add && opcode != AP_OP_multiply)) {
      return fail(error, AP_UNSUPPORTED, "only sums and products of f64");
    }
  }
  *plan = malloc(sizeof **plan);
  if (*plan == NULL) return fail(error, AP_OUT_OF_MEMORY, "out of memory");
  (*plan)->length = program->instruction_count;
  memcpy((*plan)->code, program->instructions, (*plan)->length * sizeof(ap_instruction));
  return AP_OK;
}

static double* element_at(const ap_arguments* arguments, unsigned slot, uint64_t point) {
  const ap_operand* operand = &arguments->operands[slot];
  int64_t position = operand->offset;
  for (uint32_t axis = 0; axis < arguments->rank; point /= arguments->extents[axis++]) {
    position += operand->strides[axis] * (int64_t)(point % arguments->extents[axis]);
  }
  return (double*)operand->buffer + position;
}

static ap_status run(ap_context* context, ap_plan* plan, const ap_arguments* arguments,
                     ap_error* error) {
  double values[LONGEST_PROGRAM] = {0};
  uint64_t points = 1;
  (void)context, (void)error;
  for (uint32_t axis = 0; axis < arguments->rank; ++axis) points *= arguments->extents[axis];
  for (uint64_t point = 0; point < points; ++point) {
    for (uint32_t k = 0; k < plan->length; ++k) {
      const ap_instruction step = plan->code[k];
      const double a = values[step.args[0]];
      const double b = values[step.args[1]];
      switch (step.opcode) {
        case AP_OP_LOAD: values[k] = *element_at(arguments, step.slot, point); break;
        case AP_OP_STORE: *element_at(arguments, step.slot, point) = a; break;
        case AP_OP_SCALAR: memcpy(&values[k], &arguments->scalars[step.slot], sizeof a); break;
        case AP_OP_add: values[k] = a + b; break;
        default: values[k] = a * b;
      }
    }
  }
  return AP_OK;
}

static void release(ap_context* context, ap_plan* plan) {
  (void)context;
  free(plan);
}

static ap_status finish(ap_context* context, ap_error* error) {
  (void)context, (void)error;
  return AP_OK;
}

static const void* past_the_end(const char* name) {
  (void)name;
  abort();
}

AP_EXPORT const ap_provider* arrayport_provider(const ap_host* host) {
  static const ap_provider table = {offsetof(ap_provider, extension),
                                    AP_CONTRACT_VERSION,
                                    describe,
                                    open_device,
                                    close_device,
                                    allocate,
                                    free_buffer,
                                    write_bytes,
                                    read_bytes,
                                    prepare,
                                    run,
                                    release,
                                    finish,
                                    past_the_end};
  (void)host;
  return &table;
}
