#include "kernels/formats/packed/renumbering.hpp"

#include <algorithm>

#include "kernels/core/breadth_first.hpp"
#include "kernels/core/parallel.hpp"

namespace spmvlab::packed {

Renumbering::Renumbering(const CsrView& a)
    : a_(a), old_of_new_(breadth_first_order(a)), new_of_old_(a.rows), start_(starts_in_order(a, old_of_new_)) {
  for_each_share(a.rows, [&](Range share) {
    for (int64_t row = share.begin; row < share.end; ++row) new_of_old_[old_of_new_[row]] = static_cast<int32_t>(row);
  });
}

void Renumbering::fetch(int64_t first, std::span<Row> rows, Leftovers& room) const {
  const int64_t base = start_[first];
  const auto [col, val] = room.reset(start_[first + std::ssize(rows)] - base);
  // Three passes, so that the misses of each overlap: the rows, their new columns, and the sort.
  for (int64_t i = first; i < first + std::ssize(rows); ++i) {
    prefetch_rows(a_, &old_of_new_[i], a_.rows - i, true);
    const int64_t from = a_.start[old_of_new_[i]];
    rows[i - first] = {col + (start_[i] - base), a_.val + from, start_[i + 1] - start_[i]};
    std::copy_n(a_.col + from, rows[i - first].length, col + (start_[i] - base));
  }
  std::for_each(col, col + (start_[first + std::ssize(rows)] - base),
                [&](int32_t& column) { column = new_of_old_[column]; });
  std::vector<int32_t> unsorted;
  for (Row& row : rows) {
    const int64_t at = row.col - col;
    unsorted.assign(row.col, row.col + row.length);
    // In a short row, counting the smaller columns has no branch to mispredict, and beats sorting.
    const bool is_short = row.length <= 96;
    if (!is_short) std::sort(col + at, col + at + row.length);
    for (int64_t k = 0; k < row.length; ++k) {
      int32_t place = 0;
      if (is_short) {
        for (const int32_t other : unsorted) place += other < unsorted[k];
      } else {
        place = static_cast<int32_t>(std::ranges::lower_bound(row.columns(), unsorted[k]) - row.columns().begin());
      }
      col[at + place] = unsorted[k];
      val[at + place] = row.val[k];
    }
    row.val = val + at;
  }
}

std::unique_ptr<Operator> Renumbering::surround(Stage parts, Isa isa) {
  const auto permute = SPMVLAB_KERNEL_FOR(isa, permute_vector);
  const auto old_of_new = std::make_shared<const Buffer<int32_t>>(std::move(old_of_new_));
  const auto new_of_old = std::make_shared<const Buffer<int32_t>>(std::move(new_of_old_));
  const int64_t y_at = round_up(a_.rows, kLanes);
  std::vector<Stage> stages(3);
  for (int64_t p = 0; p < std::ssize(parts); ++p) {
    const Range lines = even_share(y_at / kLanes, p, std::ssize(parts));
    const Range share{std::min(lines.begin * kLanes, a_.rows), std::min(lines.end * kLanes, a_.rows)};
    // Beyond what a direct product moves: an index, and a vector that is written and then read.
    const Traffic listed = Traffic::indices(4 * share.size()) + Traffic::streaming(8 * share.size());
    const Traffic moved = listed + Traffic{8 * share.size()};
    const auto gathering = [=](Trace::Array array, const Buffer<int32_t>* index) {
      return [=](Trace& trace) {
        trace.streamed = listed;
        for (int64_t i = share.begin; i < share.end; ++i) trace.read(array, (*index)[i]);
      };
    };
    stages[0].push_back(part_of(
        {moved, [=](const Call& call) { permute(old_of_new->data(), share, {1, call.product.x, 0, call.scratch}); },
         gathering(Trace::Array::x, old_of_new.get())}));
    const std::shared_ptr<Part> part = std::move(parts[p]);
    const auto run = [=](const Call& call) {
      part->run({{1, call.scratch, 0, call.scratch + y_at}, nullptr, call.polling, {}, call.fetching});
    };
    const auto trace = [=](Trace& trace) {
      trace.first_index += y_at;
      part->trace(trace);
    };
    const auto list = [=](const EntryVisitor& visit) {
      part->list_entries(
          [&](int64_t row, int64_t col, double value) { visit((*old_of_new)[row], (*old_of_new)[col], value); });
    };
    stages[1].push_back(part_of({part->traffic(), run, trace, part->value_arrays(), list}));
    const auto finish = [=](const Call& call) {
      permute(new_of_old->data(), share, {call.product.alpha, call.scratch + y_at, call.product.beta, call.product.y});
    };
    stages[2].push_back(part_of({moved, finish, gathering(Trace::Array::scratch, new_of_old.get())}));
  }
  return staged_operator(std::move(stages), 2 * y_at);
}

}  // namespace spmvlab::packed
