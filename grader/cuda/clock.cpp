// Preloaded into a host in a measured run, so that the CPU device learns when the host reads the clock.
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

extern "C" void graderClockRead(void* caller);

extern "C" int clock_gettime(clockid_t clock, timespec* time) {
    graderClockRead(__builtin_return_address(0));
    return syscall(SYS_clock_gettime, clock, time);
}
