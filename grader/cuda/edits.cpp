// Tells code that holds many edits which of them are chosen. `edits/src/switched.rs` writes that code.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

namespace {

const int most_sites = 1 << 16;

struct Choices {
    int sites[2] = {-1, -1}, variants[2] = {};
    // The file that hears of the sites that are reached, if one is to.
    int file = -1;

    Choices() {
        if (const char* chosen = getenv("GRADER_EDITS")) sscanf(chosen, "%d %d %d %d", sites, variants, sites + 1, variants + 1);
        if (const char* path = getenv("GRADER_REACHED")) file = open(path, O_WRONLY | O_APPEND);
    }
};

// It is made before any of the program's own variables, whose first values may pass through a site.
Choices choices __attribute__((init_priority(103)));
bool is_reached[most_sites];

}  // namespace

extern "C" int graderEditAt(int site) {
    if (choices.file >= 0 && site < most_sites && !is_reached[site]) {
        is_reached[site] = true;
        dprintf(choices.file, "%d ", site);
    }
    return site == choices.sites[0] ? choices.variants[0] : site == choices.sites[1] ? choices.variants[1] : 0;
}
