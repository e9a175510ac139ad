// Linked into whole programs only: tells the device when they start and end.
#pragma GCC visibility push(default)
extern "C" {
int graderStartProgram(void (*locals)());
int graderEndProgram();
void graderLocals();
}
#pragma GCC visibility pop

// Before any of the program's own constructors, and after its destructors.
__attribute__((constructor(101))) static void start() { graderStartProgram(graderLocals); }
__attribute__((destructor(101))) static void end() { graderEndProgram(); }
