/* arrayport-probe LIBRARY: asks a plugin for its devices, in a process that may crash. */
#include <dlfcn.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "arrayport/provider.h"
#include "status.h"

/* What is wrong with a plugin that does not load is left for the host to find and put in words. */
static int survey(const char* path) {
  static const ap_host host = {sizeof host, AP_CONTRACT_VERSION, NULL, NULL, NULL, NULL};
  void* library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  ap_entry* entry = NULL;
  if (library != NULL) *(void**)&entry = dlsym(library, AP_ENTRY_NAME);
  const ap_provider* table = entry != NULL ? entry(&host) : NULL;
  if (table == NULL || table->contract_version != AP_CONTRACT_VERSION || table->describe == NULL) {
    return AP_PROBE_SURVIVED;
  }
  int verdict = AP_PROBE_NO_GPU;
  for (uint32_t index = 0; index <= AP_MOST_DEVICES; ++index) {
    ap_device_info info = {.struct_size = sizeof info};
    ap_error error;
    const ap_status status = table->describe(index, &info, &error);
    if (status == AP_DEVICE_LOST || info.kind == AP_DEVICE_GPU) verdict = AP_PROBE_SURVIVED;
    if (status != AP_OK) break;
  }
  return verdict;
}

int main(int count, char** words) {
  if (count != 2) return EXIT_FAILURE;
  const struct rlimit no_core = {0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  sigset_t blocked;
  sigemptyset(&blocked);
  sigaddset(&blocked, SIGINT); /* the user's Ctrl-C is not the driver's fault */
  sigprocmask(SIG_SETMASK, &blocked, NULL);
  alarm(AP_PROBE_SECONDS);
  atexit(abort); /* a driver that calls `exit` would end the host as surely */
  _exit(survey(words[1]));
}
