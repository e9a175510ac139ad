// Preloaded into a host in a judged run. It reports when the host or its kernel asks the C library for something that
// is not part of its case, so that the grader knows whether another run could end differently.
//
// It declares the C library's functions itself, because the headers' own declarations differ from these.
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/syscall.h>

extern "C" long syscall(long, ...) noexcept;

namespace {

const int current_folder = -100, write_append = 02001;
// A loop that waits on a clock must not fill the disk with events.
const int most_clock_reads = 1000;

// The file of events. The job's other files lie in the same folder.
const char* events;
size_t folder_length;
uintptr_t device_start, device_end;
int clock_reads;
bool reported;

__attribute__((constructor)) void start(int, char**, char** environment) {
    const char prefix[] = "GRADER_EVENTS=";
    for (; *environment; environment++) {
        if (!strncmp(*environment, prefix, sizeof prefix - 1)) events = *environment + sizeof prefix - 1;
    }
    if (const char* slash = events ? strrchr(events, '/') : nullptr) folder_length = slash + 1 - events;
}

void emit(const char* line) {
    const int error = errno;
    const long file = syscall(SYS_openat, current_folder, events, write_append);
    syscall(SYS_write, file, line, strlen(line));
    syscall(SYS_close, file);
    errno = error;
}

int find_device(dl_phdr_info* library, size_t, void*) {
    if (!strstr(library->dlpi_name, "/libcuda.so")) return 0;
    uintptr_t end = 0;
    for (int index = 0; index < library->dlpi_phnum; index++) {
        const auto& segment = library->dlpi_phdr[index];
        if (segment.p_type == PT_LOAD) end = library->dlpi_addr + segment.p_vaddr + segment.p_memsz;
    }
    device_start = library->dlpi_addr;
    __atomic_store_n(&device_end, end, __ATOMIC_RELEASE);
    return 1;
}

// The CPU device reads clocks and files for its own purposes, and no result depends on those.
bool is_watched(void* caller) {
    if (!events || __atomic_load_n(&reported, __ATOMIC_RELAXED)) return false;
    if (!__atomic_load_n(&device_end, __ATOMIC_ACQUIRE)) dl_iterate_phdr(find_device, nullptr);
    return uintptr_t(caller) < device_start || uintptr_t(caller) >= device_end;
}

void report() {
    __atomic_store_n(&reported, true, __ATOMIC_RELAXED);
    emit("\"ReadSurroundings\"\n");
}

void read_clock() {
    if (__atomic_add_fetch(&clock_reads, 1, __ATOMIC_RELAXED) > most_clock_reads) return report();
    emit("\"ReadClock\"\n");
}

void use_path(long address) {
    const char* path = reinterpret_cast<const char*>(address);
    if (path && (strncmp(path, events, folder_length) || strstr(path + folder_length, ".."))) report();
}

void read_variable(long address) {
    if (strcmp(reinterpret_cast<const char*>(address), "GRADER_EVENTS")) report();
}

}  // namespace

// Defines a function that takes note of its call and passes it on. All of these take integers and pointers only.
#define WATCH(name, note)                                                                  \
    extern "C" long watched_##name(long, long, long, long, long, long) asm(#name);         \
    long watched_##name(long a, long b, long c, long d, long e, long f) {                  \
        static void* next;                                                                 \
        if (!next) next = dlsym(RTLD_NEXT, #name);                                         \
        if (is_watched(__builtin_return_address(0))) note;                                 \
        if (!next) return errno = ENOSYS, -1;                                              \
        return reinterpret_cast<decltype(&watched_##name)>(next)(a, b, c, d, e, f);        \
    }
#define WATCH_BOTH_WIDTHS(name, note) WATCH(name, note) WATCH(name##64, note)

WATCH(clock_gettime, read_clock())
WATCH(clock, report())
WATCH(gettimeofday, report())
WATCH(time, report())

WATCH(getenv, read_variable(a))
WATCH(secure_getenv, report())

WATCH_BOTH_WIDTHS(open, use_path(a))
WATCH_BOTH_WIDTHS(fopen, use_path(a))
WATCH_BOTH_WIDTHS(stat, use_path(a))
WATCH_BOTH_WIDTHS(lstat, use_path(a))
WATCH_BOTH_WIDTHS(openat, use_path(b))
// These two are what `stat` and `lstat` call in glibc before 2.33.
WATCH_BOTH_WIDTHS(__xstat, use_path(b))
WATCH_BOTH_WIDTHS(__lxstat, use_path(b))
// With a descriptor in place of a folder, it asks about a file that is already open.
WATCH(statx, if (int(a) == current_folder) use_path(b))
WATCH(access, use_path(a))
WATCH(opendir, report())
WATCH(readlink, report())
WATCH(realpath, report())
WATCH(getcwd, report())
WATCH(mkdir, report())
WATCH(rename, report())
WATCH(unlink, report())

WATCH(getrandom, report())
WATCH(getentropy, report())
WATCH(arc4random, report())
WATCH(getpid, report())
WATCH(getppid, report())
WATCH(gethostname, report())
WATCH(sched_getaffinity, report())

WATCH(pthread_create, report())
WATCH(fork, report())
WATCH(posix_spawn, report())
WATCH(posix_spawnp, report())
WATCH(system, report())
WATCH(popen, report())
WATCH(socket, report())
