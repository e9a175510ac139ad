// Linked into a program exercise. A debugger runs among the sources, so this takes the program to its case's files.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((constructor(102))) static void go_to_the_case() {
    if (const char* folder = getenv("GRADER_FOLDER")) chdir(folder);
    if (const char* input = getenv("GRADER_STDIN")) freopen(input, "r", stdin);
}
