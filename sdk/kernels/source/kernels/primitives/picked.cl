// What a compaction writes for a place where the mask is true. MODE is a `Picked` of compress.cpp.
#if MODE == 0
#define PICKED(place) input[p.offsets[0] + (place)]
#elif MODE == 1
#define PICKED(place) (place)
#else
#define PICKED(place) ($T)((place) + 1)
#endif
