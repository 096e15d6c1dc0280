// The work behind `spmvlab shuffle`.
#include <charconv>

#include "experiments/worker/rank_figures.hpp"
#include "experiments/worker/tasks.hpp"
#include "kernels/core/hash.hpp"
#include "kernels/core/parallel.hpp"
#include "runtime/algorithms/shuffle.hpp"
#include "runtime/process/output_file.hpp"

namespace spmvlab {
namespace {

constexpr int64_t kPieceItems = 1 << 18;

/// Lines of items, with spaces between them.
class Lines {
 public:
  explicit Lines(const std::string& path) : file_(path) {}

  void add(std::span<const Item> items) {
    constexpr int64_t kLongestItem = sizeof " 4294967295";
    const int parts = std::ssize(items) < kPieceItems / 4 ? 1 : omp_get_max_threads();
    for_each_part(parts, [&](int part) {
      const Range share = even_share(std::ssize(items), part, parts);
      std::string& text = texts_[part];
      text.resize(share.size() * kLongestItem);
      char* at = text.data();
      for (const Item item : items.subspan(share.begin, share.size())) {
        *at++ = ' ';
        at = std::to_chars(at, at + kLongestItem, item).ptr;
      }
      text.resize(at - text.data());
    });
    for (int part = 0; part < parts; ++part)
      if (!texts_[part].empty())
        file_.write(std::string_view(texts_[part]).substr(std::exchange(fresh_, false) ? 1 : 0));
  }

  void end_line() {
    file_.write("\n");
    fresh_ = true;
  }
  void commit() { file_.commit(); }

 private:
  OutputFile file_;
  std::vector<std::string> texts_{static_cast<size_t>(omp_get_max_threads())};
  bool fresh_ = true;
};

/// The items reach rank 0, which alone has `lines`, a piece at a time, so that no rank holds more than its share.
void write_line(const Communicator& world, const Shuffle& shuffle, std::optional<Lines>& lines) {
  std::vector<Item> arrived;
  Transfers transfers(world.handle());
  for (int rank = 0; rank < world.size(); ++rank) {
    const int64_t share = lines || rank == world.rank() ? shuffle.shares.of(rank).size() : 0;
    for (int64_t first = 0; first < share; first += kPieceItems) {
      const int64_t count = std::min(kPieceItems, share - first);
      if (rank != world.rank()) {
        arrived.resize(count);
        transfers.receive(std::as_writable_bytes(std::span(arrived)), rank);
      } else if (!lines) {
        transfers.send(std::as_bytes(shuffle.items().subspan(first, count)), 0);
      }
      transfers.wait();
      if (lines) lines->add(rank == 0 ? shuffle.items().subspan(first, count) : arrived);
    }
  }
  if (lines) lines->end_line();
}

}  // namespace

void write_permutations(const Job& job, const Crew& crew) {
  const Communicator& world = crew.world;
  const auto [items, seed, count] = job.permutations;
  require_room(crew, "the shuffle", static_cast<double>(Shuffle::bytes_of_a_rank(items, world.size())));
  Shuffle shuffle(world, items);
  std::optional<Lines> lines;
  world.agree([&] {
    if (world.rank() == 0) lines.emplace(job.y_file);
  });
  PhaseClock off;
  for (int64_t drawn = 0; drawn < count; ++drawn) {
    if (drawn > 0) shuffle.reset();
    shuffle.permute(random_word(random_word(0, seed), drawn), off);
    write_line(world, shuffle, lines);
  }
  world.agree([&] {
    if (lines) lines->commit();
  });
}

}  // namespace spmvlab
