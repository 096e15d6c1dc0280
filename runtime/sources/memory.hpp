#pragma once

#include <string>

namespace spmvlab {

/// "12 MB" or "3.4 GB"
std::string memory_text(double bytes);

/// Throws InputError, naming `what` and the limit, if `bytes` are more than is free for so many processes on this node.
void require_memory(const std::string& what, double bytes, int processes = 1);

}  // namespace spmvlab
