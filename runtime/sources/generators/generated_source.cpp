// Turns a generator's graph into rows. Row lengths are known only once the rows are drawn, so columns are first
// drawn into batches, and then copied into place and given their values.
#include "runtime/sources/generators/generated_source.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/core/error.hpp"
#include "kernels/core/parallel.hpp"
#include "runtime/sources/generators.hpp"
#include "runtime/sources/generators/graph.hpp"
#include "runtime/sources/memory.hpp"

namespace spmvlab {
namespace {

constexpr int64_t kBatchEntries = 1 << 15;
constexpr double kMaxEstimate = 0x1p62;

/// In [0.5, 1), with a random mantissa. Positive entries give the power method a dominant eigenvalue to find.
double random_value(uint64_t key, uint64_t row, uint64_t col) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(0.5) | random_word(key, (row << 32) + col) >> 12);
}

class GeneratedSource final : public Source {
 public:
  GeneratedSource(const Generator& generator, const Spec& spec)
      : name_(spec.str()),
        full_(with_defaults(spec, generator.parameters)),
        graph_(generator.graph(full_)),
        value_key_(seed_key(full_, SeedUse::kValues)),
        laplacian_(full_.text("values") == "constant"),
        symmetric_(full_.text("values") == "symmetric") {
    if (size() > kMaxGlobalDimension)
      throw InputError("'" + name_ + "': " + std::to_string(size()) + " rows are more than the limit of " +
                       std::to_string(kMaxGlobalDimension));
  }

  std::string name() const override { return name_; }
  std::string identity() const override { return full_.str(); }
  Shape shape() const override { return {size(), size(), estimated_nnz(size())}; }

  Csr read(Range rows) const override {
    if (size() > kMaxDimension) throw InputError("'" + name_ + "': 2^31 or more columns are too many for one process");
    Csr a;
    a.col = generate<int32_t>(rows, a);
    return a;
  }

  Rows read_wide(Range rows) const override {
    if (size() <= kMaxDimension) return {read(rows)};
    if (rows.size() > kMaxDimension) throw Unsuitable("a rank would hold 2^31 or more rows; use more ranks");
    Rows wide;
    wide.set_columns(generate<int64_t>(rows, wide.csr), size());
    return wide;
  }

 private:
  /// Sets all of `a` but its columns, and returns those.
  template <class Index>
  Buffer<Index> generate(Range rows, Csr& a) const {
    const int64_t estimate = estimated_nnz(rows.size());
    require_memory("'" + name_ + "'", csr_bytes(rows.size(), estimate) + 4.0 * estimate);
    const auto batches = static_cast<int>(std::min(ceil_div(estimate, kBatchEntries), rows.size()));

    a = Csr(rows.size(), size(), 0);
    std::vector<std::vector<Index>> columns(batches);
    for_each_part(batches, [&](int batch) {
      const Range share = even_share(a.rows, batch, batches);
      columns[batch] = draw<Index>({rows.begin + share.begin, rows.begin + share.end}, &a.start[share.begin + 1]);
    });
    std::partial_sum(a.start.begin(), a.start.end(), a.start.begin());

    Buffer<Index> col(a.nnz());
    a.val = Buffer<double>(a.nnz());
    for_each_part(batches, [&](int batch) {
      const Range share = even_share(a.rows, batch, batches);
      std::ranges::copy(std::exchange(columns[batch], {}), col.data() + a.start[share.begin]);
      for (int64_t i = share.begin; i < share.end; ++i)
        fill_values(rows.begin + i, a.start[i + 1] - a.start[i], col.data() + a.start[i], a.val.data() + a.start[i]);
    });
    return col;
  }

  int64_t size() const { return graph_.vertices * graph_.dof; }

  int64_t estimated_nnz(int64_t rows) const {
    return std::llround(std::min(graph_.mean_degree * graph_.dof * rows, kMaxEstimate));
  }

  /// Returns the columns of `rows`, one row after another, and writes each row's length.
  template <class Index>
  std::vector<Index> draw(Range rows, int64_t* lengths) const {
    const int64_t dof = graph_.dof;
    std::vector<Index> columns;
    columns.reserve(estimated_nnz(rows.size()) * 9 / 8);
    std::vector<int64_t> list;
    for (int64_t row = rows.begin, vertex = row / dof; row < rows.end; ++vertex) {
      list.clear();
      graph_.neighbours(vertex, list);
      if (dof > 1) widen_to_blocks(list);
      for (; row < std::min((vertex + 1) * dof, rows.end); ++row) {
        columns.append_range(list);
        *lengths++ = std::ssize(list);
      }
    }
    return columns;
  }

  void widen_to_blocks(std::vector<int64_t>& list) const {
    const int64_t dof = graph_.dof;
    const int64_t blocks = std::ssize(list);
    list.resize(blocks * dof);
    for (int64_t k = blocks - 1; k >= 0; --k)
      std::iota(list.begin() + k * dof, list.begin() + (k + 1) * dof, list[k] * dof);
  }

  template <class Index>
  void fill_values(int64_t row, int64_t length, const Index* col, double* val) const {
    if (laplacian_) {
      const double diagonal = graph_.laplacian_diagonal.value_or(length - 1);
      for (int64_t k = 0; k < length; ++k) val[k] = col[k] == row ? diagonal : -1;
    } else {
      for (int64_t k = 0; k < length; ++k)
        val[k] =
            symmetric_ && col[k] > row ? random_value(value_key_, col[k], row) : random_value(value_key_, row, col[k]);
    }
  }

  std::string name_;
  Spec full_;
  Graph graph_;
  uint64_t value_key_;
  bool laplacian_;
  bool symmetric_;
};

}  // namespace

std::unique_ptr<Source> open_generator(const Spec& spec) {
  const auto generator = std::ranges::find(generators(), spec.name, &Generator::name);
  if (generator == generators().end())
    throw InputError("'" + spec.str() + "': " + unknown_name("generator", spec.name, generator_names()));
  return std::make_unique<GeneratedSource>(*generator, spec);
}

}  // namespace spmvlab
