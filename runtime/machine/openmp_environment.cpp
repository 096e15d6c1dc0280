// libgomp reads its binding variables in a constructor. From then on it keeps the main thread on one CPU and binds each
// new thread to a place, and no call turns that off, so restoring the affinity in main() would not be enough. Only an
// executable's .preinit_array runs before that constructor; the variables are removed there.
#include <unistd.h>

#include <string_view>

#include "runtime/machine/binding.hpp"

namespace spmvlab {
namespace {

/// Edits the array in place, because unsetenv() does nothing until libc's own constructor has set `environ` to it.
void remove_binding_variables(char** variables) {
  char** kept = variables;
  for (; *variables != nullptr; ++variables) {
    const std::string_view entry = *variables;
    const std::string_view name = entry.substr(0, entry.find('='));
    if (name != "OMP_PROC_BIND" && name != "OMP_PLACES" && name != "GOMP_CPU_AFFINITY") *kept++ = *variables;
  }
  *kept = nullptr;
}

void before_constructors(int, char**, char** variables) { remove_binding_variables(variables); }

[[gnu::used, gnu::section(".preinit_array")]] const auto preinit_entry = &before_constructors;

}  // namespace

// This call is what makes the linker take this file, and the entry above, out of the static library.
void undo_openmp_binding() { remove_binding_variables(environ); }

}  // namespace spmvlab
