// A library of its own, as only a small one can have thread-local storage that is reached without a call.
#include "hooks.h"

__thread Running __grader_running;
