// Preloaded into a host in a measured run, so that the CPU device learns when the host reads the clock.
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#include "hooks.h"

extern "C" void graderClockRead(void* caller);

extern "C" int clock_gettime(clockid_t clock, timespec* time) {
    // The kernels of a C++ host lie in its own file, and read the clock too.
    if (!__grader_running.worker) graderClockRead(__builtin_return_address(0));
    return syscall(SYS_clock_gettime, clock, time);
}

extern "C" int gettimeofday(timeval* time, void* zone) {
    graderClockRead(__builtin_return_address(0));
    return syscall(SYS_gettimeofday, time, zone);
}
