// Linked into a `reference.cpp`, whose runs use no device.
#include "runs.h"

void graderBeginRun(unsigned char, bool, bool) {}
Summary graderEndRun() { return {}; }
