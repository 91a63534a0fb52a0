/* Takes CLBlast's place. Each call succeeds and does nothing, so every product is wrong. */
#define SUCCEEDS(name) \
  __attribute__((visibility("default"))) int name(void) { return 0; }
#define FOR_TYPE(letter) \
  SUCCEEDS(CLBlast##letter##gemmWithTempBuffer) SUCCEEDS(CLBlast##letter##GemmTempBufferSize)

FOR_TYPE(S)
FOR_TYPE(D)
FOR_TYPE(C)
FOR_TYPE(Z)
