// Linked into a program exercise on the CPU device. It stops a program that would change a file outside the folder
// that it started in. This guards against accidents; the sandbox of `grade` guards against intent.
#include <dlfcn.h>
#include <string.h>

#include "runs.h"

namespace {

const int longest_path = 4096, current_folder = -100, writing_flags = 01 | 02 | 0100;
// It is empty where there is no fence.
char folder[longest_path];

__attribute__((constructor(103))) void start() {
    if (getenv("GRADER_TURN")) getcwd(folder, sizeof folder);
}

bool is_under(const char* path, const char* top) {
    const size_t length = strlen(top);
    return !strncmp(path, top, length) && (path[length] == '/' || !path[length]);
}

// A file that does not exist yet is where the nearest folder above it is.
bool is_inside(const char* path) {
    char existing[longest_path], resolved[longest_path];
    snprintf(existing, sizeof existing, "%s%s", *path == '/' ? "/" : "./", path);
    while (!realpath(existing, resolved)) {
        char* slash = strrchr(existing, '/');
        if (!slash || slash == existing) return true;
        *slash = 0;
    }
    return is_under(resolved, folder);
}

void guard(long address) {
    const char* path = reinterpret_cast<const char*>(address);
    if (!*folder || !path || is_under(path, "/dev") || is_under(path, "/proc") || is_inside(path)) return;
    const char *events = getenv("GRADER_EVENTS"), *trace = getenv("GRADER_TRACE");
    if (events && !strcmp(path, events) || trace && is_under(path, trace)) return;
    emit(R"({"WroteOutside":"%s"})", Escaped(path).text);
    fflush(nullptr);
    _exit(1);
}

bool writes(long mode) { return strpbrk(reinterpret_cast<const char*>(mode), "wa+"); }

}  // namespace

// Defines a function that checks its call and passes it on. All of these take integers and pointers only.
#define FENCE(name, check)                                                                            \
    extern "C" __attribute__((visibility("default"), weak)) long fenced_##name(long, long, long, long) asm(#name); \
    long fenced_##name(long a, long b, long c, long d) {                                              \
        check;                                                                                        \
        return reinterpret_cast<decltype(&fenced_##name)>(dlsym(RTLD_NEXT, #name))(a, b, c, d);       \
    }
#define FENCE_BOTH_WIDTHS(name, check) FENCE(name, check) FENCE(name##64, check)

FENCE_BOTH_WIDTHS(fopen, if (writes(b)) guard(a))
FENCE_BOTH_WIDTHS(freopen, if (writes(b)) guard(a))
FENCE_BOTH_WIDTHS(open, if (b & writing_flags) guard(a))
FENCE_BOTH_WIDTHS(openat, if (int(a) == current_folder && c & writing_flags) guard(b))
FENCE_BOTH_WIDTHS(creat, guard(a))
FENCE_BOTH_WIDTHS(truncate, guard(a))
FENCE(mkdir, guard(a))
FENCE(rmdir, guard(a))
FENCE(remove, guard(a))
FENCE(unlink, guard(a))
FENCE(rename, (guard(a), guard(b)))
