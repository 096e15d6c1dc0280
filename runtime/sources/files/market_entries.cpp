// Threads take turns to read a chunk, and parse it while the next is being read or decompressed. A chunk does not know
// how many lines and entries precede it, so after each round the chunks are accounted for in order.
#include <filesystem>
#include <mutex>
#include <string>
#include <vector>

#include "kernels/core/error.hpp"
#include "kernels/core/parallel.hpp"
#include "runtime/sources/files/formats.hpp"
#include "runtime/sources/files/market.hpp"
#include "runtime/sources/files/scanner.hpp"

namespace spmvlab {
namespace {

constexpr int kChunksPerThread = 4;

struct Chunk {
  std::string text;
  std::vector<Entry> entries;  ///< an array's have no position yet
  std::vector<double> imaginary;
  int64_t lines = 0;
  bool parsed = false;
  Collector::Batch selected;
};

const char* fields_of_a_line(const MarketHeader& header) {
  if (header.complex) return header.array ? "a real and an imaginary part" : "a position, a real and an imaginary part";
  if (header.array) return "one value";
  if (header.vector) return header.pattern ? "an index" : "an index and a value";
  return header.pattern ? "a row and a column" : "a row, a column and a value";
}

class EntryReader {
 public:
  EntryReader(TextFile& file, const MarketHeader& header, Range rows)
      : file_(file),
        header_(header),
        list_(header, rows),
        line_(header.size_line + 1),
        array_row_(first_stored_row(0)) {}

  /// The entries of a part of the file, in their order.
  std::vector<EntryList::Batch> read_part() && {
    read_chunks();
    return std::move(list_).batches();
  }

  /// Goes on from lists of entries that others have read.
  Csr adopt(std::vector<std::vector<Entry>> lists) && {
    for (std::vector<Entry>& entries : lists) list_.append(list_.select(std::exchange(entries, {}), {}));
    return std::move(*this).finish();
  }

  Csr read() && {
    read_chunks();
    if (entries_ < header_.entries)
      fail_at(file_.path(), line_ - 1,
              "the file ends after " + std::to_string(entries_) + " of its " + std::to_string(header_.entries) +
                  " entries");
    return std::move(*this).finish();
  }

 private:
  void read_chunks() {
    std::vector<Chunk> chunks(file_.ended() ? 1 : kChunksPerThread * omp_get_max_threads());
    do {
      const int count = read_round(chunks);
      for (int c = 0; c < count; ++c) account_for(chunks[c]);
    } while (!file_.ended());
  }

  Csr finish() && {
    if (header_.array && header_.symmetry == Symmetry::kSkew) add_zero_diagonal();
    return std::move(list_).to_csr(place_of(file_.path(), header_.banner_line));
  }

  /// Returns the number of chunks filled.
  int read_round(std::vector<Chunk>& chunks) {
    std::mutex turn;
    int count = 0;
    for_each_part(static_cast<int>(chunks.size()), [&](int) {
      std::unique_lock lock(turn);
      Chunk& chunk = chunks[count];
      if (!file_.next(chunk.text)) return;
      ++count;
      lock.unlock();
      try {
        parse(chunk);
        chunk.parsed = true;
      } catch (const InputError&) {
        chunk.parsed = false;
      }
    });
    return count;
  }

  /// Its messages are right only if all earlier chunks have been accounted for.
  void parse(Chunk& chunk) const {
    const MarketHeader header = header_;  // local copies stay in registers, and off other threads' cache lines
    std::vector<Entry> entries = std::move(chunk.entries);
    entries.clear();
    chunk.imaginary.clear();
    const char* fields = fields_of_a_line(header);
    Scanner scanner(file_.path(), chunk.text, line_);
    for (int64_t left = header.entries - entries_; scanner.find_data(); --left) {
      if (left == 0) scanner.fail("more entries than the " + std::to_string(header.entries) + " declared");
      Entry& entry = entries.emplace_back();
      if (!header.array) {
        entry.row = static_cast<int32_t>(scanner.integer("row index", 1, header.rows) - 1);
        if (!header.vector) entry.col = static_cast<int32_t>(scanner.integer("column index", 1, header.cols) - 1);
      }
      entry.value = header.pattern ? 1 : scanner.real();
      if (header.complex) chunk.imaginary.push_back(scanner.real());
      scanner.end_line(fields);
    }
    if (!header.array) chunk.selected = list_.select(entries, chunk.imaginary);
    chunk.entries = std::move(entries);
    chunk.lines = scanner.line() - line_;
  }

  void account_for(Chunk& chunk) {
    if (!chunk.parsed || entries_ + std::ssize(chunk.entries) > header_.entries) parse(chunk);  // now to fail exactly
    line_ += chunk.lines;
    entries_ += std::ssize(chunk.entries);
    if (header_.array) {
      for (Entry& entry : chunk.entries) place_in_array(entry);
      chunk.selected = list_.select(chunk.entries, chunk.imaginary);
    }
    list_.append(std::move(chunk.selected));
  }

  int32_t first_stored_row(int32_t col) const {
    if (header_.symmetry == Symmetry::kGeneral) return 0;
    return header_.symmetry == Symmetry::kSkew ? col + 1 : col;
  }

  void place_in_array(Entry& entry) {
    entry.row = array_row_;
    entry.col = array_col_;
    if (++array_row_ == header_.rows) array_row_ = first_stored_row(++array_col_);
  }

  /// Every position of an array counts as an entry, including those that the file has no need to store.
  void add_zero_diagonal() {
    for (int64_t i = 0; i < header_.rows; ++i) list_.add(i, i, 0);
  }

  TextFile& file_;
  const MarketHeader& header_;
  Collector list_;
  int64_t line_;  ///< of the first chunk that is not accounted for
  int64_t entries_ = 0;
  int32_t array_row_;
  int32_t array_col_ = 0;
};

/// This reader's even share of the rows of a plain coordinate file, each reader parsing its own share of the bytes.
/// Empty, for all, if the file is at fault: only a reader of all lines can say which line that is.
std::optional<Csr> read_market_together(TextFile& file, const MarketHeader& header, const Readers& readers) {
  std::vector<int64_t> ends(readers.size);
  for (int rank = 0; rank < readers.size; ++rank) ends[rank] = even_share(header.rows, rank, readers.size).end;
  const auto owner = [&](int64_t row) { return std::ranges::upper_bound(ends, row) - ends.begin(); };
  std::vector<std::vector<Entry>> outgoing(readers.size);
  int64_t count = 0;
  bool failed = false;
  try {
    const int64_t first = file.position();
    const int64_t size = std::max<int64_t>(static_cast<int64_t>(std::filesystem::file_size(file.path())) - first, 0);
    const Range share = even_share(size, readers.rank, readers.size);
    TextFile part(file.path(), {first + share.begin, first + share.end}, first);
    for (EntryList::Batch& batch : EntryReader(part, header, {0, header.rows}).read_part()) {
      count += std::ssize(batch.entries);
      for (const Entry& entry : std::exchange(batch.entries, {})) {
        const int64_t to = owner(entry.row);
        outgoing[to].push_back(entry);
        if (header.symmetry != Symmetry::kGeneral && owner(entry.col) != to)
          outgoing[owner(entry.col)].push_back(entry);
      }
    }
  } catch (const std::exception&) {
    failed = true;
  }
  if (readers.sum(failed) > 0 || readers.sum(count) != header.entries) return std::nullopt;
  return EntryReader(file, header, even_share(header.rows, readers.rank, readers.size))
      .adopt(readers.exchange(std::move(outgoing)));
}

class MarketReader final : public MatrixReader {
 public:
  explicit MarketReader(const Location& location) : file_(location.open()), header_(read_market_header(file_)) {}

  const Declaration& declared() const override { return header_; }
  Csr read(Range rows) override { return read_market_entries(file_, header_, rows); }
  bool divisible() const override { return !header_.array && !header_.complex && !file_.compressed(); }
  std::optional<Csr> read_together(const Readers& readers) override {
    return read_market_together(file_, header_, readers);
  }

 private:
  TextFile file_;
  MarketHeader header_;
};

}  // namespace

Csr read_market_entries(TextFile& file, const MarketHeader& header, Range rows) {
  header.check_memory(rows, sizeof(Entry));
  return EntryReader(file, header, rows).read();
}

std::unique_ptr<MatrixReader> open_market(const Location& location) { return std::make_unique<MarketReader>(location); }

}  // namespace spmvlab
