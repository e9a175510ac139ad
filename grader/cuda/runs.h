// What the files that are linked into hosts and programs share: the start and the end of a run, and its events.
#pragma once

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

// `Summary` in the protocol.
struct Summary {
    unsigned launches;
    bool zeroed, launch_refused;
    double kernel_seconds, copy_seconds;

    void note_upload(const void* from, size_t size) {
        const char* bytes = static_cast<const char*>(from);
        size_t zeros = 0;
        while (zeros < size && bytes[zeros] == 0) zeros++;
        zeroed |= size && zeros == size;
    }
};

#pragma GCC visibility push(default)
extern "C" {
void graderBeginRun(unsigned char poison, bool checked, bool in_order);
Summary graderEndRun();
// Only a C++ host has this, from `harness.cpp`.
__attribute__((weak)) void graderOpenJob(const char* path);
}
#pragma GCC visibility pop

// A whole program is one run, and a host makes one for each case.
inline bool is_one_run() { return !graderOpenJob; }

// Appends an `Event` of the protocol, in one write.
__attribute__((format(printf, 1, 2))) inline void emit(const char* format, ...) {
    const int current_folder = -100, write_append = 02001;
    static const char* const path = getenv("GRADER_EVENTS");
    static const long file = path ? syscall(SYS_openat, current_folder, path, write_append) : -1;
    char line[8192];
    va_list values;
    va_start(values, format);
    const int length = vsnprintf(line, sizeof line - 1, format, values);
    va_end(values);
    if (length >= int(sizeof line) - 1) return;
    line[length] = '\n';
    syscall(SYS_write, file, line, length + 1);
}

// Ends the process with a fault of the machine, for which no student is blamed.
[[noreturn]] inline void give_up_on_device(const char* error) {
    emit(R"({"Broken":{"device-unavailable":{"error":"%s"}}})", error);
    _exit(2);
}

// The start of some text, fit to stand between quotation marks in JSON.
struct Escaped {
    char text[1024];

    explicit Escaped(const char* from) {
        char* to = text;
        for (; *from && to < text + sizeof text - 2; from++) {
            if (*from == '"' || *from == '\\') *to++ = '\\';
            *to++ = *from < ' ' || *from > '~' ? '?' : *from;
        }
        *to = 0;
    }
};

// Times are whole nanoseconds, as the program's locale may change the decimal point.
inline void emit_end(const Summary& summary) {
    emit(R"({"Ended":{"launches":%u,"zeroed":%s,"launch_refused":%s,"kernel_seconds":%.0fe-9,"copy_seconds":%.0fe-9}})",
         summary.launches, summary.zeroed ? "true" : "false", summary.launch_refused ? "true" : "false",
         1e9 * summary.kernel_seconds, 1e9 * summary.copy_seconds);
}
