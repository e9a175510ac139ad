// Linked into whole programs and C++ hosts: tells the CPU device when they start and end.
#include "runs.h"

#pragma GCC visibility push(default)
extern "C" {
int graderStartProgram(void (*locals)());
int graderBeginProgram();
int graderEndProgram();
void graderLocals();
}
#pragma GCC visibility pop

// Before any of the program's own constructors, and after its destructors.
__attribute__((constructor(101))) static void start() {
    graderStartProgram(graderLocals);
    if (is_one_run()) graderBeginProgram();
}

__attribute__((destructor(101))) static void end() {
    if (is_one_run()) graderEndProgram();
}
