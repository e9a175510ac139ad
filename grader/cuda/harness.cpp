// The part of `host/grader_host.h` that needs no CUDA: it reads the job, and reports each run as the host crate does.
//
// `backend/src/run/job.rs` writes the job. Each run is a line of five numbers, a line for each input and for each
// parameter, and a line that names the output's file.
#include <errno.h>
#include <string.h>
#include <time.h>

#include "runs.h"

#define GRADER_HARNESS_ONLY
#include "host/grader_host.h"

using grader::detail::Shape;

namespace {

const int most = 256;
const char* const element_names[] = {"u8", "i32", "u32", "i64", "u64", "f32", "f64"};
const size_t element_sizes[] = {1, 4, 4, 8, 8, 4, 8};

FILE* job;
// The run that is under way, if there is one.
struct {
    bool is_under_way;
    int input_count, parameter_count, output_count;
    Shape shapes[most];
    void* inputs[most];
    char names[most][128];
    double values[most];
    char output[4096], lone_shape[128];
    double started;
} run;

size_t bytes_of(const Shape& shape) {
    return element_sizes[shape.element] * shape.width * shape.height * shape.channels;
}

double now() {
    timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + 1e-9 * time.tv_nsec;
}

// Ends the process for a fault of the machine.
[[noreturn]] void broken(const char* breakage, const char* path) {
    emit(R"({"Broken":{"%s":{"path":"%s","cause":"%s"}}})", breakage, Escaped(path).text, strerror(errno));
    _exit(2);
}

void read_input(int index) {
    Shape& shape = run.shapes[index];
    char path[4096];
    fscanf(job, "%d %zu %zu %zu %4095[^\n]", &shape.element, &shape.width, &shape.height, &shape.channels, path);
    FILE* file = fopen(path, "rb");
    run.inputs[index] = realloc(run.inputs[index], bytes_of(shape));
    if (!file || fread(run.inputs[index], 1, bytes_of(shape), file) != bytes_of(shape)) broken("cannot-read", path);
    fclose(file);
}

// A host may call `exit` in the middle of a run.
void end_run() {
    if (run.is_under_way) emit_end(graderEndRun());
    run.is_under_way = false;
}

}  // namespace

extern "C" {

void graderOpenJob(const char* path) {
    job = path ? fopen(path, "r") : nullptr;
    if (!job) {
        fputs("This program is started by the grader: use `grader check` or `grader run`.\n", stderr);
        exit(2);
    }
    emit(R"("Opening")");
}

void graderDeviceUnavailable(const char* error) { give_up_on_device(error); }

bool graderNextCase() {
    static const int registered = atexit(end_run);
    end_run();
    int poison, checked, in_order;
    if (fscanf(job, "%d %d %d %d %d", &poison, &checked, &in_order, &run.input_count, &run.parameter_count) != 5) return false;
    if (run.input_count > most || run.parameter_count > most) errno = E2BIG, broken("cannot-read", "the case");
    emit(R"({"Began":{"device":""}})");
    for (int index = 0; index < run.input_count; index++) read_input(index);
    for (int index = 0; index < run.parameter_count; index++) {
        unsigned long long bits;
        fscanf(job, "%llu %127s", &bits, run.names[index]);
        memcpy(&run.values[index], &bits, sizeof bits);
    }
    fscanf(job, " %4095[^\n]", run.output);
    graderBeginRun(poison, checked, in_order);
    run.is_under_way = true, run.output_count = 0;
    strcpy(run.lone_shape, "null");
    run.started = now();
    return true;
}

void graderFail(const char* driver_error, const char* message, const char* file, int line) {
    char driver[128] = "null";
    if (driver_error) snprintf(driver, sizeof driver, "\"%s\"", driver_error);
    if (!strncmp(file, "./", 2)) file += 2;
    emit(R"({"Failed":{"driver":%s,"panicked":false,"message":"%s","file":"%s","line":%d}})", driver,
         Escaped(message).text, Escaped(file).text, line);
    end_run();
    exit(1);
}

const void* graderInput(int index, int element, Shape* shape, const char* file, int line) {
    char message[128];
    if (index < 0 || index >= run.input_count) {
        snprintf(message, sizeof message, "there is no input %d: the case has %d", index, run.input_count);
    } else if (run.shapes[index].element != element) {
        snprintf(message, sizeof message, "input %d holds %s values, not %s", index,
                 element_names[run.shapes[index].element], element_names[element]);
    } else {
        return *shape = run.shapes[index], run.inputs[index];
    }
    graderFail(nullptr, message, file, line);
}

double graderParameter(const char* name, const char* file, int line) {
    for (int index = 0; index < run.parameter_count; index++) {
        if (!strcmp(run.names[index], name)) return run.values[index];
    }
    char message[256];
    snprintf(message, sizeof message, "the exercise has no parameter `%s`", name);
    graderFail(nullptr, message, file, line);
}

void graderOutput(const char* name, Shape shape, const void* values, size_t bytes) {
    char path[sizeof run.output + 16], described[sizeof run.lone_shape];
    snprintf(path, sizeof path, name && strcmp(run.output, "/dev/null") ? "%s.%d" : "%s", run.output, run.output_count++);
    FILE* file = fopen(path, "wb");
    if (!file || fwrite(values, 1, bytes, file) != bytes || fclose(file)) broken("cannot-write", path);
    snprintf(described, sizeof described, R"({"element":"%s","width":%zu,"height":%zu,"channels":%zu})",
             element_names[shape.element], shape.width, shape.height, shape.channels);
    if (name) {
        emit(R"({"Named":{"name":"%s","shape":%s}})", Escaped(name).text, described);
    } else {
        strcpy(run.lone_shape, described);
    }
}

void graderReturned() {
    emit(R"({"Returned":{"shape":%s,"seconds":%.0fe-9}})", run.lone_shape, 1e9 * (now() - run.started));
}

}  // extern "C"
