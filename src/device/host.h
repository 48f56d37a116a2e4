/* The CPU and the simulator. Both interpret the IR; only the simulator checks it. */
#ifndef SF_DEVICE_HOST_H
#define SF_DEVICE_HOST_H

#include "device/device.h"

extern const sf_device_ops sf_host_ops;

#endif
