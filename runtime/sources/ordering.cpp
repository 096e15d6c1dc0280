#include "runtime/sources/ordering.hpp"

#include <algorithm>
#include <exception>
#include <numeric>

#include "kernels/core/error.hpp"
#include "kernels/core/parallel.hpp"
#include "runtime/sources/cuthill_mckee.hpp"
#include "runtime/sources/memory.hpp"
#include "runtime/sources/random.hpp"

namespace spmvlab {
namespace {

constexpr uint64_t kRowKey = 0x726f7773;
constexpr uint64_t kColumnKey = 0x636f6c73;

using Lists = std::vector<std::vector<Entry>>;

/// A stored permutation that is used like a Bijection: forward from the old number to the new.
class StoredOrder {
 public:
  explicit StoredOrder(Buffer<int32_t> old_of_new)
      : old_of_new_(std::move(old_of_new)), new_of_old_(old_of_new_.size()) {
    for_each_share(old_of_new_.size(), [&](Range share) {
      for (int64_t i = share.begin; i < share.end; ++i) new_of_old_[old_of_new_[i]] = static_cast<int32_t>(i);
    });
  }

  int64_t forward(int64_t index) const { return new_of_old_[index]; }
  int64_t backward(int64_t index) const { return old_of_new_[index]; }

 private:
  Buffer<int32_t> old_of_new_;
  Buffer<int32_t> new_of_old_;
};

/// These rows of the new matrix, from the whole of the old one.
template <class Order>
Csr permuted_rows(const CsrView& a, const Order& row_order, const Order& col_order, Range rows) {
  Csr b(rows.size(), a.cols, 0);
  Buffer<int64_t> from(b.rows);
  for_each_share(b.rows, [&](Range share) {
    for (int64_t i = share.begin; i < share.end; ++i) from[i] = row_order.backward(rows.begin + i);
    for (int64_t i = share.begin; i < share.end; ++i) {
      b.start[i + 1] = a.length(from[i]);
      from[i] = a.start[from[i]];
    }
  });
  std::partial_sum(b.start.begin(), b.start.end(), b.start.begin());
  b.col = Buffer<int32_t>(b.nnz());
  b.val = Buffer<double>(b.nnz());
  for_each_share(b.rows, [&](Range share) {
    for (int64_t i = share.begin; i < share.end; ++i) {
      const int64_t ahead = from[std::min(i + 8, share.end - 1)];
      __builtin_prefetch(a.col + ahead);
      for (const int64_t k : {ahead, std::min(ahead + 8, a.nnz())}) __builtin_prefetch(a.val + k);
      const int64_t length = b.start[i + 1] - b.start[i];
      std::copy_n(a.col + from[i], length, b.col.data() + b.start[i]);
      std::copy_n(a.val + from[i], length, b.val.data() + b.start[i]);
    }
  });
  // A loop of its own, in which the cache misses of a stored order overlap.
  for_each_share(b.nnz(), [&](Range share) {
    for (int64_t k = share.begin; k < share.end; ++k) b.col[k] = static_cast<int32_t>(col_order.forward(b.col[k]));
  });
  sort_and_merge(b);
  return b;
}

/// The entries of the old rows from `first_row` on, renumbered, in a list for the reader that each goes to.
template <class Order>
Lists dealt_entries(const CsrView& a, int64_t first_row, const Order& row_order, const Order& col_order, int64_t rows,
                    int readers) {
  std::vector<int64_t> ends(readers);
  for (int reader = 0; reader < readers; ++reader) ends[reader] = even_share(rows, reader, readers).end;
  const auto reader_of = [&](int64_t new_row) { return std::ranges::upper_bound(ends, new_row) - ends.begin(); };

  std::vector<int64_t> sizes(readers);
  Buffer<int64_t> place(a.rows);
  for (int64_t row = 0; row < a.rows; ++row) {
    int64_t& size = sizes[reader_of(row_order.forward(first_row + row))];
    place[row] = std::exchange(size, size + a.length(row));
  }
  Lists lists(readers);
  for_each_part(readers, [&](int reader) { lists[reader].resize(sizes[reader]); });
  for_each_share(a.rows, [&](Range share) {
    for (int64_t row = share.begin; row < share.end; ++row) {
      const auto new_row = static_cast<int32_t>(row_order.forward(first_row + row));
      Entry* out = lists[reader_of(new_row)].data() + place[row];
      for (int64_t k = a.start[row]; k < a.start[row + 1]; ++k)
        *out++ = {new_row, static_cast<int32_t>(col_order.forward(a.col[k])), a.val[k]};
    }
  });
  return lists;
}

class OrderedSource final : public Source {
 public:
  OrderedSource(std::unique_ptr<Source> source, bool random)
      : source_(std::move(source)), shape_(source_->shape()), random_(random) {}

  std::string name() const override { return source_->name(); }
  std::string identity() const override { return source_->identity(); }
  Shape shape() const override { return shape_; }

  Csr read(Range rows) const override {
    const Csr a = read_whole();
    return with_orders(a, [&](const auto& row_order, const auto& col_order) {
      return permuted_rows(a.view(), row_order, col_order, rows);
    });
  }

  Rows read_together(const Readers& readers) const override {
    if (readers.size == 1) return {read_all()};
    const Range mine = even_share(shape_.rows, readers.rank, readers.size);
    Lists lists(readers.size);
    std::exception_ptr failure;
    try {
      if (random_ || readers.rank == 0) {
        const Csr a = random_ ? source_->read_together(readers).csr : read_whole();
        lists = with_orders(a, [&](const auto& row_order, const auto& col_order) {
          return dealt_entries(a.view(), mine.begin, row_order, col_order, shape_.rows, readers.size);
        });
      }
    } catch (...) {
      failure = std::current_exception();  // the others wait in the exchange
    }
    lists = readers.exchange(std::move(lists));
    if (failure) std::rethrow_exception(failure);
    EntryList all(mine, shape_.cols, Symmetry::kGeneral);
    for (std::vector<Entry>& entries : lists) all.append({std::move(entries), mine});
    return {std::move(all).to_csr()};
  }

 private:
  Csr read_whole() const {
    Csr a = source_->read_all();
    require_memory("ordering '" + name() + "'", 2 * csr_bytes(a.view()) + 24 * static_cast<double>(a.rows));
    return a;
  }

  /// Calls `use` with the order of the rows and that of the columns. Only rcm looks at `a`, which must then be whole.
  template <class Use>
  auto with_orders(const Csr& a, const Use& use) const -> std::invoke_result_t<Use, Bijection, Bijection> {
    if (random_)
      return use(Bijection(shape_.rows, kRowKey),
                 Bijection(shape_.cols, shape_.rows == shape_.cols ? kRowKey : kColumnKey));
    const StoredOrder order(reverse_cuthill_mckee(a.view()));
    return use(order, order);
  }

  std::unique_ptr<Source> source_;
  Shape shape_;
  bool random_;
};

}  // namespace

const std::vector<std::string>& ordering_names() {
  static const std::vector<std::string> names = {"natural", "random", "rcm"};
  return names;
}

std::optional<std::string> why_unorderable(const std::string& ordering, const Shape& shape) {
  if (ordering != "natural" && std::max(shape.rows, shape.cols) > kMaxDimension)
    return "the " + ordering + " ordering takes fewer than 2^31 rows and columns";
  if (ordering == "rcm" && shape.rows != shape.cols)
    return "the rcm ordering needs a square matrix, and this one is " + std::to_string(shape.rows) + " x " +
           std::to_string(shape.cols);
  return std::nullopt;
}

std::unique_ptr<Source> with_ordering(std::unique_ptr<Source> source, const std::string& ordering) {
  if (known_name("ordering", ordering, ordering_names()) == "natural") return source;
  if (const auto reason = why_unorderable(ordering, source->shape())) throw Unsuitable(*reason);
  return std::make_unique<OrderedSource>(std::move(source), ordering == "random");
}

}  // namespace spmvlab
