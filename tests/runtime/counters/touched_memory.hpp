// The truth for the fake registers: the anonymous memory that this process and its fellow ranks (the same program, with
// the same parent) touch, by the kernel's accessed bits. It knows nothing of the program that it watches.
#pragma once

void forget_touches();
/// Since then, in whole pages.
double touched_bytes();
