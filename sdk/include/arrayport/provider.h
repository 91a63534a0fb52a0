/* The provider contract: all that the host and a plugin know of each other.
 *
 * A plugin exports `arrayport_provider`. It moves bytes and runs strided kernels; the host owns
 * type promotion, broadcasting, bounds, empty arrays, pooling and fallback.
 *
 * Structs that begin with `struct_size` grow only at the end; the others never change. Numbers are
 * never reassigned. A pointer argument is valid for the call only, unless its comment says more.
 * [any thread] calls may overlap. [serial] calls come from any thread, one at a time per context.
 */
#ifndef ARRAYPORT_PROVIDER_H
#define ARRAYPORT_PROVIDER_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming): this header is C99. */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define AP_CONTRACT_VERSION 1
#define AP_MAX_RANK 8
#define AP_MAX_BINS 1024

/* ---- Statuses ---------------------------------------------------------------------------- */

typedef int32_t ap_status;
enum {
  AP_OK = 0,
  AP_UNSUPPORTED = 1,   /* declined: the host runs the work elsewhere */
  AP_OUT_OF_MEMORY = 2, /* nothing changed: the host frees memory and may call again */
  AP_INVALID = 3,       /* the caller broke this contract */
  AP_FAILED = 4,        /* the context, and all that was written before, are sound */
  AP_DEVICE_LOST = 5    /* only `free`, `release` and `close` remain meaningful */
};

/* Owned by the host. A call that returns anything but AP_OK leaves one terminated line here. */
typedef struct ap_error {
  char message[1024];
} ap_error;

/* ---- Elements ---------------------------------------------------------------------------- */

/* X(number, NAME, name, bytes, kind). A logical is the byte 0 or 1. Complex is interleaved. */
#define AP_ELEMENT_TYPES(X)                   \
  X(0, LOGICAL, logical, 1, logical)          \
  X(1, I8, i8, 1, signed_integer)             \
  X(2, U8, u8, 1, unsigned_integer)           \
  X(3, I16, i16, 2, signed_integer)           \
  X(4, U16, u16, 2, unsigned_integer)         \
  X(5, I32, i32, 4, signed_integer)           \
  X(6, U32, u32, 4, unsigned_integer)         \
  X(7, I64, i64, 8, signed_integer)           \
  X(8, U64, u64, 8, unsigned_integer)         \
  X(9, F32, f32, 4, real)                     \
  X(10, F64, f64, 8, real)                    \
  X(11, COMPLEX_F32, complex_f32, 8, complex) \
  X(12, COMPLEX_F64, complex_f64, 16, complex)

enum {
#define AP_ROW(number, NAME, name, bytes, kind) AP_##NAME = (number),
  AP_ELEMENT_TYPES(AP_ROW)
#undef AP_ROW
      AP_ELEMENT_TYPE_COUNT
};

/* One element of any type, in its first bytes, as it would lie in a buffer. */
typedef struct ap_scalar {
  uint64_t words[2];
} ap_scalar;

/* ---- Programs: what `map` and `reduce` do at each point of an index space ---------------- */

/* Instruction i defines value i, of its `type`. `a`, `b` and `c` stand for `args`, which name
 * earlier values; unused ones are 0. An operand's *position* at a point is its offset plus the sum
 * of its strides times the point's coordinates. Each operand slot has one role and one type.
 *
 * A value has the same bits in every program, layout and lane that computes it. So there is no
 * fused multiply-add across instructions, no reassociation and no flushing of subnormals. */
enum {
  AP_OP_LOAD = 0,   /* the element of operand `slot` at its position */
  AP_OP_STORE = 1,  /* writes a there; outside every block */
  AP_OP_SCALAR = 2, /* scalars[slot] */
  AP_OP_INDEX = 3,  /* the position of operand `slot` itself, as i64; it has no buffer */
  AP_OP_GATHER = 4, /* element offset + a of operand `slot`; i64 a is clamped to [0, length) */
  /* a as `type`. To integers: round half away from zero, saturate, NaN is 0. To logical: a != 0.
     Real to complex: the imaginary part is +0. Complex casts only to complex. */
  AP_OP_CAST = 5,
  AP_OP_SELECT = 6, /* logical a ? b : c */
  AP_OP_FLAG = 7,   /* if logical a, writes u32 1 at the offset of operand `slot` */

  /* Random draws, f32 or f64. Value a is the seed, and is a u64 AP_OP_SCALAR. Operand `slot` has no
     buffer; its position p picks the bits. Block n is Philox4x32-10 of the counter
     {low(n), high(n), 0, 0} under the key {low(seed), high(seed)}. f32 takes word p % 4 of block
     p / 4 (w = 32 bits). f64 takes words 2 * (p % 2) (low) and the next of block p / 2 (w = 64). */
  AP_OP_UNIFORM = 8, /* (top m bits + 0.5) / 2^m, with m = 23 or 52: exact, and inside (0, 1) */
  AP_OP_NORMAL = 9,  /* sqrt(2) * erfcinv((low w-1 bits | 1) / 2^(w-1)), negated by the top bit */

  /* Blocks. A value is visible until the block that defines it ends. */
  AP_OP_VARIABLE = 10, /* starts as a; each use reads what it holds at that moment */
  AP_OP_ASSIGN = 11,   /* variable a = b */
  AP_OP_IF = 12,       /* opens a block that runs where logical a is true */
  AP_OP_ELSE = 13,
  AP_OP_LOOP = 14,  /* opens a block that repeats until a break */
  AP_OP_BREAK = 15, /* leaves the innermost loop where logical a is true */
  AP_OP_END = 16,

  /* Folds, in `reduce` only and outside every block. Each combines a over the reduced axes and
     writes operand `slot`, whose strides along those axes are 0. Results do not depend on timing or
     thread count. Products and integer sums combine in the order of the points (axis 0 fastest),
     since overflow and saturation depend on it. The error of a floating sum grows no faster than
     that of blocked or pairwise summation. */
  AP_OP_FOLD_SUM = 17,     /* not logical */
  AP_OP_FOLD_PRODUCT = 18, /* not logical */
  AP_OP_FOLD_MINIMUM = 19, /* not complex; NaN only if every element is NaN */
  AP_OP_FOLD_MAXIMUM = 20,
  /* Complex only, where an element is a pair: its real part is a value, and its imaginary part an
     index, which is never NaN. The result is the pair with the extreme value, passing over NaN, and
     of those the one with the lowest index. Scans and scatters do not take these. */
  AP_OP_FOLD_LEAST_PAIR = 21,
  AP_OP_FOLD_GREATEST_PAIR = 22,

  /* In `reduce` only, outside every block, and not beside a fold whose order matters. It ends one
     *pass* of the program and begins the next. The points that make up one result all finish a
     pass, folds included, before any of them begins the next. So a pass may load what an earlier
     one stored or folded, through an operand with the same offset and strides. Passes share no
     value and no slot. `slot` says where the next pass runs. */
  AP_OP_BARRIER = 23,

  /* Folds into bins, as for a histogram. Operand `slot` is `length` bins side by side, at most
     AP_MAX_BINS. Each point folds a into the bin that the i64 b names, if there is one. A bin with
     no term gets 0 from a sum; otherwise NaN, or the integer that every other would replace. Terms
     may be regrouped, but results do not depend on timing or thread count. In `reduce` only, over
     all its axes, outside every block, and not beside another kind of fold or a barrier. */
  AP_OP_BIN_SUM = 24,     /* real and floating */
  AP_OP_BIN_MINIMUM = 25, /* not complex */
  AP_OP_BIN_MAXIMUM = 26
};
enum {
  AP_AT_EACH_POINT = 0,
  AP_AT_EACH_RESULT = 1 /* once; it has no fold, and its strides along the reduced axes are 0 */
};

/* The elementwise operations are AP_OP_add, AP_OP_sin and so on. */
enum {
#define AP_ELEMENTWISE(opcode, name, arity, forms, result, domain) AP_OP_##name = (opcode),
#include "arrayport/elementwise.def"
  AP_OP_FIRST_ELEMENTWISE = 64
};

typedef struct ap_instruction {
  uint16_t opcode;
  uint16_t type; /* of the value defined, stored, folded or assigned; otherwise AP_LOGICAL */
  uint16_t slot;
  uint16_t args[3];
} ap_instruction;

typedef struct ap_program {
  uint32_t struct_size;
  uint32_t instruction_count;
  const ap_instruction* instructions;
  uint32_t operand_count;
  uint32_t scalar_count;
} ap_program;

/* ---- Primitives: operations whose points depend on each other ---------------------------- */

/* Operand 0 is the input and operand 1 the output, which overlaps no other. Each is `length`
 * elements side by side from its offset, of `type` unless stated. Arrays are column-major. */
typedef struct ap_primitive {
  uint32_t struct_size;
  uint16_t type;
  uint16_t mode;
  uint64_t capacity; /* the most points of any run; the workspace is sized for it */
} ap_primitive;

/* Extents {inner, length, outer}. Each output is the fold of the inputs up to it along the middle
 * axis. `mode` is the fold's opcode, whose rules on types and order hold, except that terms may be
 * regrouped where no grouping overflows, underflows or saturates. */
#define AP_SCAN "scan/1"

/* Extents as for a scan; floating. Along the middle axis, y[n] = x[n] - a[0] y[n-1] - a[1] y[n-2]
 * and so on, where operand 2 is a. Terms from before the start are left out. It may be regrouped
 * where that changes only the rounding. */
#define AP_RECURRENCE "recurrence/1"

/* Extents {count}. Writes, in order, the inputs at which the logical operand 2 is true, until the
 * output is full. There are enough of them. */
#define AP_COMPRESS "compress/1"
enum { AP_COMPRESS_POSITIONS = 1 /* writes their i64 positions instead */ };

/* Extents {count}; logical. Writes, in order, the subscripts of the inputs that are true, as f64
 * and counted from 1, until the output is full. There are enough of them. */
#define AP_FIND "find/1"

/* Extents {length, segments}; not complex. Sorts each segment. NaN is above every number, and
 * elements that are equal, or both NaN, keep their order. */
#define AP_SORT "sort/1"
enum {
  AP_SORT_DESCENDING = 1,
  AP_SORT_ORDER = 2 /* writes where in its segment each element was, as i64, instead */
};

/* Extents {count}. For each k in turn, input k goes to the element of the output that element k of
 * the i64 operand 2 names, if there is one. `mode` is a fold's opcode, which combines the input
 * with what is there, or one of these two, which replace it. Other elements keep their values. A
 * floating sum may be regrouped, as in `reduce`. */
#define AP_SCATTER "scatter/1"
enum { AP_SCATTER_LAST = 0, AP_SCATTER_DISTINCT = 1 /* inputs that meet are equal */ };

/* The extents are the output's; floating. Output i is the sum of w[k] x[i + origin - k] over the k
 * for which that input exists, where operand 2 is w. The i64 scalars are the extents of x, then
 * those of w, then the origin. */
#define AP_CONVOLVE "convolve/1"
enum { AP_CONVOLVE_SKIPS_ZEROS = 1 /* a weight of 0 gives no term, even with Inf or NaN */ };

/* ---- Routines: the work of numerical libraries ------------------------------------------- */

/* A routine does one thing to each of `pages` sets of matrices, of a floating `type` unless stated.
 * Its sizes are part of the plan, so a provider may decline by size. Those that it uses are not 0,
 * unless stated, and the others are. A run has the one extent {pages}, and no scalars.
 *
 * An operand's strides are {1, leading dimension, page}. A *view* is only read, and may have any
 * leading dimension from its rows up, and any page stride from 0 up. All other operands are packed.
 * What is written overlaps nothing else. An operand that a mode leaves out has no buffer.
 *
 * `info` is one i32 for each page: 0, or LAPACK's positive code. A page that fails spoils no other,
 * and does not fail the run. Results have residuals as small as LAPACK's tests ask for. */
typedef struct ap_routine {
  uint32_t struct_size;
  uint16_t type;
  uint16_t mode;
  uint64_t m, n, k;
  uint64_t pages;
  uint64_t entries; /* of a sparse matrix */
} ap_routine;

enum {
  AP_TRANSPOSE_A = 1,
  AP_CONJUGATE_A = 2, /* only of a complex matrix that is also transposed */
  AP_TRANSPOSE_B = 4,
  AP_CONJUGATE_B = 8,
  AP_UPPER = 16,
  AP_UNIT_DIAGONAL = 32,
  AP_PIVOT = 64,
  AP_VECTORS = 128,
  AP_INVERSE = 256,
  AP_REAL = 512,
  AP_WIDE_INDICES = 1024
};

/* Views A and B, then C (m x n) = A (m x k) B (k x n), where those are the sizes once the mode has
 * transposed them. With AP_UPPER, A and B are one matrix, of which one use is transposed, and only
 * the upper triangle of C need be right. */
#define AP_PRODUCT "product/1"

/* The view A (m x m), then B (m x n), which is replaced by the solution of A X = B. Only A's lower
 * triangle is read, or with AP_UPPER its upper one, and its diagonal only without AP_UNIT_DIAGONAL.
 * The mode may then transpose it. */
#define AP_TRIANGULAR_SOLVE "triangular-solve/1"

/* For many small pages. Views A (m x m) and B (m x n), then X and info. Solves A X = B with partial
 * pivoting. info is the first pivot, from 1, whose |real| + |imaginary| is no more than epsilon
 * times the largest such. */
#define AP_SOLVE "solve/1"
#define AP_SOLVE_MAX_ORDER 32

/* A (m x n), which is replaced by L and U as getrf leaves them; then the i32 order (m), where row i
 * of L U is row order[i] of A, from 0; then info, the first pivot that is 0. */
#define AP_LU "lu/1"

/* A (m x m), whose lower triangle is replaced by the L of L L' = A; then info. If that is not 0,
 * the leading info - 1 rows and columns are right. The upper triangle is not read, and may change.
 */
#define AP_CHOLESKY "cholesky/1"

/* A (m x n), whose upper triangle is replaced by R, and the rest by anything; then Q (m x k), where
 * k is 0, min(m, n) or m; then, with AP_PIVOT, the i32 order (n) of A's columns in Q R, from 0. */
#define AP_QR "qr/1"

/* A finite A (m x n, m >= n), which is destroyed; its real singular values (n), largest first;
 * then, unless k is 0, U (m x k, where k is n or m) and V' (n x n); then info. */
#define AP_SVD "svd/1"

/* A finite Hermitian A (m x m), which is replaced by its eigenvectors with AP_VECTORS and otherwise
 * destroyed; its real eigenvalues (m), least first; then info. */
#define AP_HERMITIAN_EIGEN "hermitian-eigen/1"

/* A finite A (m x m), which is destroyed; its complex eigenvalues (m); with AP_VECTORS, the right
 * eigenvectors (m x m) of length 1; then info. If `type` is real, conjugate values lie side by
 * side, the one above the axis first, and their columns hold the two parts of that one's vector. */
#define AP_EIGEN "eigen/1"

/* Input and output. The discrete Fourier transform of each m x n x k page, where m > 1, and n = 1
 * only if k = 1. `type` is complex. AP_INVERSE is not scaled. With AP_REAL the signal is real and
 * the spectrum has m / 2 + 1 rows, and the inverse may destroy its input. */
#define AP_FFT "fft/1"

/* Input and output. The same transform of each row of an m x n page, where n > 1. `type` is
 * complex. If it is declined, the host transposes the pages and asks for AP_FFT; that is no
 * fallback. */
#define AP_FFT_ACROSS "fft-across/1"

/* One page. A sparse S (m x k) by rows: where each starts among the entries (m + 1), and the column
 * and the value of each entry, in order of columns. Then X (k x n), and Y (m x n) = S X. Starts and
 * columns count from 0, are in range, and are i32, or i64 with AP_WIDE_INDICES. */
#define AP_SPARSE_PRODUCT "sparse-product/1"

/* ---- Operations -------------------------------------------------------------------------- */

#define AP_MAP "map/1"       /* ap_program, without folds */
#define AP_REDUCE "reduce/1" /* ap_program, with at least one fold; it may store as well */

typedef struct ap_operation {
  uint32_t struct_size;
  const char* name;
  const void* parameters; /* an ap_program, ap_primitive or ap_routine, as the name calls for */
} ap_operation;

/* The most scratch memory that any run of a plan takes, in bytes. The plugin owns that memory. */
typedef struct ap_workspace_sizes {
  uint32_t struct_size;
  int64_t device_bytes;
  int64_t host_bytes;
} ap_workspace_sizes;

typedef struct ap_context ap_context;
typedef struct ap_buffer ap_buffer;
typedef struct ap_plan ap_plan;

/* Counted in elements. The host has checked that all it reaches lies inside the buffer. */
typedef struct ap_operand {
  ap_buffer* buffer;
  int64_t offset;
  int64_t strides[AP_MAX_RANK]; /* any sign, or 0; all 0 for gathers, flags and primitives */
  uint64_t length;              /* of a gather, bins or a primitive, and never 0 there */
} ap_operand;

/* No two points store to one element. An element that is written is read, if at all, only by the
 * point that stores it, through a load that stands before the store; or else as AP_OP_BARRIER says.
 */
typedef struct ap_arguments {
  uint32_t struct_size;
  uint32_t rank;                 /* 1 to AP_MAX_RANK; axis 0 varies fastest */
  uint32_t reduced_rank;         /* `reduce` folds the first 1 to `rank` axes; otherwise 0 */
  uint64_t extents[AP_MAX_RANK]; /* none is 0 */
  const ap_operand* operands;
  const ap_scalar* scalars;
  uint32_t operand_count;
  uint32_t scalar_count;
} ap_arguments;

/* ---- Devices ----------------------------------------------------------------------------- */

enum { AP_DEVICE_CPU = 0, AP_DEVICE_GPU = 1, AP_DEVICE_OTHER = 2 };

typedef struct ap_device_info {
  uint32_t struct_size; /* set by the host; the plugin writes no further */
  uint32_t kind;
  char name[256];
  char architecture[32]; /* such as "9.0" or "avx2" */
  uint64_t memory_bytes;
  uint64_t largest_buffer_bytes;
  uint32_t element_types; /* bit t is set if the device has type t */
  uint32_t compute_units;
  uint32_t max_operands; /* of one program: at least 16 */
  uint32_t max_scalars;  /* of one program: at least 64 */
  /* Why `open` will fail, and how the user can mend that. Empty if nothing is known against it. */
  char problem[1024];
  /* Facts for people to read, as lines of "name=value". The host acts on none of them. */
  char properties[2048];
} ap_device_info;

/* The host's side of one context. */
typedef struct ap_client ap_client;

typedef struct ap_open_options {
  uint32_t struct_size;
  uint32_t device_index;
  const char* options_json; /* an object; an unknown key or a bad value is AP_INVALID */
  const char* cache_dir;    /* where compiled kernels may be kept; "" for nowhere */
  ap_client* client;        /* valid until `close` returns */
} ap_open_options;

/* The host's services, valid for the life of the process. Call them only during a call from the
 * host on that client's context, and on its thread. */
typedef struct ap_host {
  uint32_t struct_size;
  uint32_t contract_version;
  /* Counts one kernel built from source, as opposed to one found in a cache. */
  void (*count_compile)(ap_client* client);
  /* Nonzero once the user has asked to stop. Work without a bound polls it, then fails. */
  int32_t (*interrupted)(ap_client* client);
  /* Counts copies that a run makes between the device and host memory. Either size may be 0. */
  void (*count_transfer)(ap_client* client, uint64_t bytes_uploaded, uint64_t bytes_downloaded);
  /* Counts kernels that a run has queued. A run that reports none counts as one. An older host's
     table ends before this. */
  void (*count_kernels)(ap_client* client, uint64_t count);
} ap_host;

typedef struct ap_provider {
  uint32_t struct_size;
  uint32_t contract_version;

  /* Describes device `index`. Past the last one, returns AP_UNSUPPORTED; at index 0 the message
     then says why there is no device. There, AP_DEVICE_LOST means that a GPU is installed but its
     driver does not work, and the user is warned. [any thread] */
  ap_status (*describe)(uint32_t index, ap_device_info* info, ap_error* error);

  /* Makes a context with one in-order queue. A device may have several contexts. [any thread] */
  ap_status (*open)(const ap_open_options* options, ap_context** context, ap_error* error);
  /* Waits for the queue and ends the context. Its buffers and plans are already gone. [serial] */
  void (*close)(ap_context* context);

  /* Makes a buffer of `size` > 0 bytes, whose contents are undefined. [serial] */
  ap_status (*alloc)(ap_context* context, uint64_t size, ap_buffer** buffer, ap_error* error);
  /* Gives a buffer up. Queued work that uses it still completes. [serial] */
  void (*free)(ap_context* context, ap_buffer* buffer);

  /* Copies `size` > 0 bytes from host memory to byte `offset` of `buffer`, in queue order.
     `source` may be reused as soon as this returns. [serial] */
  ap_status (*write)(ap_context* context, ap_buffer* buffer, uint64_t offset, const void* source,
                     uint64_t size, ap_error* error);
  /* Copies the other way, after all queued work. `target` is complete on return. [serial] */
  ap_status (*read)(ap_context* context, ap_buffer* buffer, uint64_t offset, void* target,
                    uint64_t size, ap_error* error);

  /* Turns an operation into a plan and fills in its workspace sizes, which arrive as 0. Returns
     AP_UNSUPPORTED to decline, as for any name, opcode or type it does not know. [serial] */
  ap_status (*prepare)(ap_context* context, const ap_operation* operation, ap_plan** plan,
                       ap_workspace_sizes* sizes, ap_error* error);
  /* Queues a plan. It cannot decline, whatever the layout. A fault in queued work is reported by
     a later call as AP_DEVICE_LOST, since nothing written since can be trusted. [serial] */
  ap_status (*run)(ap_context* context, ap_plan* plan, const ap_arguments* arguments,
                   ap_error* error);
  /* Gives a plan up. Its queued runs still complete. [serial] */
  void (*release)(ap_context* context, ap_plan* plan);

  /* Waits until the queue is empty. [serial] */
  ap_status (*sync)(ap_context* context, ap_error* error);

  /* Returns the table of a named extension, valid for the life of the process, or null. The
     function itself may be null. [any thread] */
  const void* (*extension)(const char* name);
} ap_provider;

/* The plugin's one exported symbol. The table lives as long as the process. This may be called
 * more than once, and touches no device. [any thread] */
#define AP_ENTRY_NAME "arrayport_provider"
#define AP_EXPORT __attribute__((visibility("default")))
typedef const ap_provider* ap_entry(const ap_host* host);

/* ---- Extensions -------------------------------------------------------------------------- */

/* Required of a provider whose plans report a workspace. */
#define AP_TRIM "trim/1"
typedef struct ap_trim_extension {
  uint32_t struct_size;
  /* Frees the workspaces, and whatever else can be made again. [serial] */
  ap_status (*trim)(ap_context* context, ap_error* error);
} ap_trim_extension;

/* What a device's work costs. The host chooses its kernels by these figures, and no result depends
 * on them. Within a factor of two is close enough. All are above 0, but for the last. */
typedef struct ap_costs {
  uint32_t struct_size;
  double launch_ns;           /* of one run that has almost nothing to do, in a stream of them */
  double bytes_per_ns;        /* read or written by a map that does little else */
  double additions_per_ns;    /* of f64 by the whole device, in a map that reads little */
  uint64_t fast_memory_bytes; /* what a cache holds from one run to the next */
} ap_costs;

/* Without it, the host assumes the costs of a typical device of that kind. */
#define AP_COSTS "costs/1"
typedef struct ap_costs_extension {
  uint32_t struct_size;
  /* `costs` arrives with those assumptions, and the plugin changes what it knows better. [serial]
   */
  ap_status (*estimate_costs)(ap_context* context, ap_costs* costs, ap_error* error);
} ap_costs_extension;

/* For a device with a clock of its own. Without it, a profile has the host's times. */
#define AP_CLOCK "clock/1"
typedef struct ap_clock_extension {
  uint32_t struct_size;
  /* Does what `run` does, waits for it, and gives how long the device took. [serial] */
  ap_status (*run_timed)(ap_context* context, ap_plan* plan, const ap_arguments* arguments,
                         double* nanoseconds, ap_error* error);
} ap_clock_extension;

/* For a provider whose `run` may have to compile. The host names all the runs of a new piece of
 * work before it makes the first, so that they can be compiled side by side. */
#define AP_ANTICIPATE "anticipate/1"
typedef struct ap_anticipate_extension {
  uint32_t struct_size;
  /* Says that the plan is likely to run soon with these arguments, whose buffers are null. It
     queues nothing. A kernel that does not compile fails that run, and not this call. [serial] */
  ap_status (*anticipate)(ap_context* context, ap_plan* plan, const ap_arguments* arguments,
                          ap_error* error);
} ap_anticipate_extension;

/* For a provider that computes in host memory, and whose `run` returns with the work done. */
#define AP_IMPORT "import/1"
typedef struct ap_import_extension {
  uint32_t struct_size;
  /* Wraps memory as a buffer that is only ever read. The memory is aligned for its elements' real
     parts, and stays valid until `free`, which does not free it. [serial] */
  ap_status (*import_memory)(ap_context* context, const void* memory, uint64_t size,
                             ap_buffer** buffer, ap_error* error);
} ap_import_extension;

/* For a provider that offers AP_IMPORT: lets other libraries read its results in place. */
#define AP_ADDRESS "address/1"
typedef struct ap_address_extension {
  uint32_t struct_size;
  /* Where the bytes of a buffer lie in host memory, until it is freed. [any thread] */
  const void* (*address_of)(ap_buffer* buffer);
} ap_address_extension;

/* For a provider that can tell how much memory other programs have left. */
#define AP_FREE_MEMORY "free-memory/1"
typedef struct ap_free_memory_extension {
  uint32_t struct_size;
  /* [serial] */
  ap_status (*free_memory)(ap_context* context, uint64_t* bytes, ap_error* error);
} ap_free_memory_extension;

/* For a provider that can copy between two of its devices. */
#define AP_PEER_COPY "peer-copy/1"
typedef struct ap_peer_copy_extension {
  uint32_t struct_size;
  /* Copies the first `size` > 0 bytes of `source`, a buffer of `peer`, to `target`, in the order of
     both queues. On AP_UNSUPPORTED the host copies through its own memory. [serial on both] */
  ap_status (*copy_from_peer)(ap_context* context, ap_buffer* target, ap_context* peer,
                              ap_buffer* source, uint64_t size, ap_error* error);
} ap_peer_copy_extension;

/* For a provider whose buffers are CUDA device memory, which a CUDA-aware MPI can move itself. */
#define AP_CUDA_MEMORY "cuda-memory/1"
typedef struct ap_cuda_memory_extension {
  uint32_t struct_size;
  /* Waits for the queue, and calls `use` with the buffer's address and its CUDA context current.
     `use` may make other calls on this context, and returns with its own work done. [serial] */
  ap_status (*lend)(ap_context* context, ap_buffer* buffer, void (*use)(void* address, void* user),
                    void* user, ap_error* error);
} ap_cuda_memory_extension;

/* For a provider whose device N is CUDA's device N, in its primary context: trades memory with
 * other CUDA libraries, with no copy. */
#define AP_CUDA_SHARING "cuda-sharing/1"
typedef struct ap_cuda_sharing_extension {
  uint32_t struct_size;
  /* Wraps device memory, aligned to 16 bytes, as a buffer that is only ever read. Its `free` waits
     for the queue, and does not free the memory. [serial] */
  ap_status (*import_cuda_memory)(ap_context* context, const void* address, uint64_t size,
                                  ap_buffer** buffer, ap_error* error);
  /* Where the bytes of a buffer lie on the device, until it is freed. [any thread] */
  const void* (*cuda_address_of)(ap_buffer* buffer);
  /* Waits for all work on the device, that of other libraries too. [serial] */
  ap_status (*sync_device)(ap_context* context, ap_error* error);
} ap_cuda_sharing_extension;

/* ---- Kernels that a user wrote ----------------------------------------------------------- */

typedef struct ap_user_kernel ap_user_kernel;

typedef struct ap_kernel_source {
  uint32_t struct_size;
  const char* language; /* "CUDA", "PTX" or "OpenCL" */
  const char* text;
  const char* path;  /* of its file, for messages; what it includes is looked for beside it */
  const char* entry; /* the kernel's name, as the text spells it */
} ap_kernel_source;

enum {
  AP_ARGUMENT_BUFFER = 0, /* a pointer to the start of `buffer`, or a null one */
  AP_ARGUMENT_VALUE = 1,  /* the `size` bytes at `value` */
  AP_ARGUMENT_LOCAL = 2   /* `size` bytes that a group shares. In CUDA, this is no parameter. */
};
typedef struct ap_kernel_argument {
  int32_t kind;
  ap_buffer* buffer;
  const void* value;
  uint64_t size;
} ap_kernel_argument;

typedef struct ap_kernel_launch {
  uint32_t struct_size;
  uint32_t rank;          /* 1 to 3: the length of the next three */
  const uint64_t* global; /* work-items, not groups; none is 0 */
  const uint64_t* local;  /* null leaves it to the driver; else it divides `global` */
  const uint64_t* offset; /* of the first work-item's index, or null */
  const ap_kernel_argument* arguments;
  uint32_t argument_count;
} ap_kernel_launch;

#define AP_USER_KERNELS "user-kernels/1"
typedef struct ap_user_kernels_extension {
  uint32_t struct_size;
  /* Builds a kernel, and gives the most work-items that one of its groups may have. Returns
     AP_UNSUPPORTED for another language, and AP_FAILED with the compiler's log. [serial] */
  ap_status (*compile_kernel)(ap_context* context, const ap_kernel_source* source,
                              ap_user_kernel** kernel, uint64_t* max_group_size, ap_error* error);
  /* Sets the first `size` > 0 bytes of a __constant__ variable, in queue order. [serial] */
  ap_status (*write_constant)(ap_context* context, ap_user_kernel* kernel, const char* name,
                              const void* source, uint64_t size, ap_error* error);
  /* Queues it. A shape that the language or the device cannot have is AP_INVALID. [serial] */
  ap_status (*launch_kernel)(ap_context* context, ap_user_kernel* kernel,
                             const ap_kernel_launch* launch, ap_error* error);
  /* As `release` is for a plan. [serial] */
  void (*release_kernel)(ap_context* context, ap_user_kernel* kernel);
} ap_user_kernels_extension;

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming) */

#endif
