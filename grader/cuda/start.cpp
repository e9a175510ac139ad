// Linked into a program exercise, so that it starts in the same way however the grader runs it.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The C library gives a constructor the arguments of `main`.
__attribute__((constructor(102))) static void start(int, char** arguments) {
    // A program may print its own name, and its path in the cache changes with every edit.
    static char name[] = "./program";
    arguments[0] = name;
    // A debugger runs among the sources, and not among the case's files.
    if (const char* folder = getenv("GRADER_FOLDER")) chdir(folder);
    if (const char* input = getenv("GRADER_STDIN")) freopen(input, "r", stdin);
}
