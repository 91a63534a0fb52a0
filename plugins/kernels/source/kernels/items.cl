// The arguments of a kernel whose work-items do not talk to each other. `src/primitive/pipeline.cpp`
// packs them in this order. The file that includes this one has defined its `Sizes`.
typedef struct {
  u64 first_group;
  i64 items;
  i64 offsets[BUFFERS];
  Sizes sizes;
} Parameters;

#define ITEM ((i64)(p.first_group + GROUP_ID) * GROUP_SIZE + LOCAL_ID)
