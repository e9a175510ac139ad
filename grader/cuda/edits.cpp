// Tells code that holds many edits which of them are chosen. `edits/src/switched.rs` writes that code.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

// `MOST_SITES` in switched.rs.
const int most_sites = 8192;

// The chosen variant of each site. The code declares this as a constant, so that its reads call no hook.
extern "C" unsigned short graderVariants[most_sites];
unsigned short graderVariants[most_sites];

// The file that hears of the sites that are reached, if one is to.
static int reached = -1;

// This runs before the program's own constructors, which may pass through a site.
__attribute__((constructor(103))) static void choose() {
    const char* chosen = getenv("GRADER_EDITS");
    for (int site, variant, length; chosen && sscanf(chosen, "%d %d%n", &site, &variant, &length) == 2; chosen += length) {
        graderVariants[site] = variant;
    }
    // `fence.cpp` would take a call of `open` for the program's own, and the file is outside its folder.
    if (const char* path = getenv("GRADER_REACHED")) reached = syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_APPEND);
    if (reached >= 0) {
        for (unsigned short& variant : graderVariants) variant = 1;
    }
}

// A site whose variant is not 0 calls this. It returns whether the site was only to report that it is reached.
extern "C" bool graderReachesSite(int site) {
    if (reached < 0) return false;
    dprintf(reached, "%d ", site);
    graderVariants[site] = 0;
    return true;
}
