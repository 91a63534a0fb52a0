// The arguments of a primitive's or a routine's kernel. `src/pipeline.cpp` packs them in
// this order. The file that includes this one has defined its `Sizes`.
typedef struct {
  u64 first_group;
  i64 items;
  i64 offsets[BUFFERS];
  Sizes sizes;
} Parameters;

#define GROUP ((i64)(p.first_group + GROUP_ID))
#define ITEM (GROUP * GROUP_SIZE + LOCAL_ID)
