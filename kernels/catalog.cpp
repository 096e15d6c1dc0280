#include "kernels/catalog.hpp"

#include <algorithm>

#include "kernels/core/error.hpp"
#include "kernels/formats/bcsr/bcsr.hpp"
#include "kernels/formats/bins/bins.hpp"
#include "kernels/formats/coo/coo.hpp"
#include "kernels/formats/csc/csc.hpp"
#include "kernels/formats/csr/csr.hpp"
#include "kernels/formats/dense/dense.hpp"
#include "kernels/formats/dia/dia.hpp"
#include "kernels/formats/jds/jds.hpp"
#include "kernels/formats/msr/msr.hpp"
#include "kernels/formats/packed/packed.hpp"
#include "kernels/formats/panels/panels.hpp"
#include "kernels/formats/sell/sell.hpp"
#include "kernels/formats/skyline/skyline.hpp"
#include "kernels/formats/stencils/stencils.hpp"
#include "kernels/formats/stripes/stripes.hpp"
#include "kernels/tuner/tuner.hpp"

namespace spmvlab {

const std::vector<Variant>& catalog() {
  static const std::vector<Variant> variants{
      csr_scalar_variant(),
      csr_unrolled_variant(),
      csr_gather_variant(Isa::avx2),
      csr_gather_variant(Isa::avx512),
      csc_scatter_variant(),
      sell_variant(),
      coo_variant(),
      msr_variant(),
      dia_variant(),
      jds_variant(),
      skyline_variant(),
      bcsr_variant(),
      dense_variant(),
      packed_variant(),
      diagonals_variant(),
      bins_variant(),
      panels_variant(),
      stencils_variant(),
      stripes_variant(),
      auto_variant(),
  };
  return variants;
}

Kernel Kernel::parse(std::string_view text) {
  const Spec spec = Spec::parse(text);
  const Variant& variant = find_named("kernel", spec.name, catalog());
  return {&variant, with_defaults(spec, variant.parameters)};
}

Prepared Kernel::prepare(const CsrView& a, Target target) const {
  if (const auto reason = why_unavailable(*variant, target.isa)) throw Unsuitable(*reason);
  target.isa = std::min(target.isa, variant->best_isa);
  Prepared prepared = variant->build(a, spec, target);
  if (has_fetching(spec)) prepared.op->set_fetching(Fetching(spec));
  if (prepared.spec.empty()) prepared.spec = spec.str();
  return prepared;
}

std::vector<Storage> storage_in_each_format(const CsrView& a) {
  std::vector<Storage> all;
  for (const Variant& variant : catalog()) {
    if (variant.storage) {
      std::ranges::move(variant.storage(a), std::back_inserter(all));
    } else if (!variant.format.empty()) {
      const Traffic traffic = Kernel::parse(variant.name).prepare(a, {.parts = 1}).op->traffic();
      all.push_back(
          {variant.format, variant.name, std::nullopt, static_cast<double>(traffic.resident_bytes - 8 * a.rows)});
    }
  }
  return all;
}

std::optional<std::string> why_unavailable(const Variant& variant, Isa isa) {
  if (variant.least_isa <= isa) return std::nullopt;
  return "needs " + to_string(variant.least_isa) +
         (variant.least_isa <= cpu_isa() ? ", but SPMVLAB_ISA allows only " + to_string(isa)
                                         : ", which this CPU lacks");
}

}  // namespace spmvlab
