#include "kernels/core/parts.hpp"
#include "kernels/formats/csr/csr.hpp"

namespace spmvlab {
namespace {

class CsrPart final : public Part {
 public:
  CsrPart(const CsrView& a, Range rows, CsrKernel kernel, bool borrows) : kernel_(kernel), rows_(rows.size()) {
    const int64_t first = a.start[rows.begin];
    if (!borrows) {
      col_ = Buffer<int32_t>::copy_of(a.col + first, a.start[rows.end] - first);
      val_ = Buffer<double>::copy_of(a.val + first, col_.size());
    }
    const int32_t* col = borrows ? a.col + first : col_.data();
    const double* val = borrows ? a.val + first : val_.data();
    const auto ranges = split_into_chunks(a, rows);
    start_ = Buffer<uint32_t>(rows.size() + std::ssize(ranges));
    uint32_t* start = start_.data();
    for (const Range range : ranges) {
      const int64_t base = a.start[range.begin];
      chunks_.push_back({range, start, col + (base - first), val + (base - first)});
      for (int64_t row = range.begin; row <= range.end; ++row) *start++ = static_cast<uint32_t>(a.start[row] - base);
    }
  }

  void run(const Call& call) const override {
    for (const CsrChunk& chunk : chunks_) {
      kernel_(chunk, call.product);
      call.poll();
    }
  }

  Traffic traffic() const override {
    return Traffic::indices(start_.bytes() + col_.bytes()) + Traffic::values(val_.bytes()) +
           Traffic::storing(8 * rows_);
  }

  void trace(Trace& trace) const override {
    for (const int32_t col : col_) trace.read_x(col);
  }

  ValueArrays value_arrays() override { return std::vector{std::span<double>(val_)}; }

  bool list_entries(const EntryVisitor& visit) const override {
    for (const CsrChunk& a : chunks_)
      for (int64_t i = 0; i < a.rows.size(); ++i)
        for (int64_t k = a.start[i]; k < a.start[i + 1]; ++k) visit(a.rows.begin + i, a.col[k], a.val[k]);
    return true;
  }

 private:
  CsrKernel kernel_;
  int64_t rows_;
  Buffer<uint32_t> start_;
  Buffer<int32_t> col_;
  Buffer<double> val_;
  std::vector<CsrChunk> chunks_;
};

Prepared build_csr(const CsrView& a, const Target& target, CsrKernel kernel, bool borrows = false) {
  return {operator_by_rows(a, target, [&](Range rows) { return std::make_unique<CsrPart>(a, rows, kernel, borrows); })};
}

std::vector<Storage> storage(const CsrView& a) {
  const auto arrays = [a]() -> TextbookArrays {
    return {{"start", TextbookArray::Indices(a.start, a.start + a.rows + 1)},
            {"col", TextbookArray::Indices(a.col, a.col + a.nnz())},
            {"val", TextbookArray::Values(a.val, a.val + a.nnz())}};
  };
  const int64_t starts = a.rows + std::ssize(split_into_chunks(a, {0, a.rows}));
  return {{"csr", "csr-scalar", 2.0 * a.nnz() + a.rows + 1, 12.0 * a.nnz() + 4.0 * starts, "", arrays}};
}

}  // namespace

std::unique_ptr<Operator> csr_scalar_in_place(const CsrView& a, const Target& target) {
  return build_csr(a, target, csr_unrolled<Isa::portable>(1), true).op;
}

Variant csr_scalar_variant() {
  const auto build = [](const CsrView& a, const Spec&, const Target& target) {
    return build_csr(a, target, csr_unrolled<Isa::portable>(1));
  };
  return {"csr-scalar", "the plain CSR loop, not vectorised", {}, build, "", Isa::portable, Isa::portable, storage};
}

Variant csr_unrolled_variant() {
  const auto build = [](const CsrView& a, const Spec& spec, const Target& target) {
    return build_csr(a, target, csr_unrolled<Isa::portable>(static_cast<int>(spec.integer("factor"))));
  };
  const Parameter factor{"factor", "independent sums in a row", "4", {}, 1, 8};
  return {"csr-unrolled", "scalar CSR with the row loop unrolled", {factor}, build, "", Isa::portable, Isa::portable};
}

Variant csr_gather_variant(Isa isa) {
  const auto build = [](const CsrView& a, const Spec&, const Target& target) {
    return build_csr(a, target, SPMVLAB_KERNEL_FOR(target.isa, csr_gather));
  };
  return {"csr-" + to_string(isa), "CSR with vectors along each row and a gather for x", {}, build, "", isa, isa};
}

}  // namespace spmvlab
