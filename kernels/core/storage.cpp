#include "kernels/core/storage.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "kernels/core/error.hpp"

namespace spmvlab {

std::optional<std::string> why_declined(const CsrView& a, const Storage& storage) {
  if (storage.fill.empty() || storage.bytes <= std::max(kAlwaysTakenBytes, kMostFill * csr_bytes(a)))
    return std::nullopt;
  std::ostringstream text;
  text << std::fixed << std::setprecision(1) << storage.name << " would take " << storage.bytes / 1e6 << " MB for "
       << storage.fill << ", " << storage.bytes / csr_bytes(a) << " times the size of CSR; the limit is " << kMostFill
       << " times";
  return text.str();
}

void require_modest_fill(const CsrView& a, const Storage& storage) {
  if (const auto reason = why_declined(a, storage)) throw Unsuitable(*reason);
}

double value_at(const CsrView& a, int64_t row, int64_t col) {
  const int64_t k = find_entry(a, row, col);
  return k >= 0 ? a.val[k] : 0;
}

}  // namespace spmvlab
