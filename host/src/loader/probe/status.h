/* What the host and arrayport-probe agree on. */
#ifndef ARRAYPORT_PROBE_STATUS_H
#define ARRAYPORT_PROBE_STATUS_H

enum {
  /* Its exit statuses. */
  AP_PROBE_SURVIVED = 0,
  AP_PROBE_NO_GPU = 100,

  AP_PROBE_SECONDS = 120, /* many GPUs that are not in persistence mode start slowly */
  AP_MOST_DEVICES = 1024
};

#endif
