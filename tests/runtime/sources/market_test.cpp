#include <archive.h>
#include <archive_entry.h>

#include "tests/runtime/sources/helpers.hpp"

namespace spmvlab::test {
namespace {

std::string market(const std::string& kind, const std::string& body) {
  return "%%MatrixMarket matrix " + kind + "\n" + body;
}

std::string general(const std::string& body) { return market("coordinate real general", body); }

/// The lower triangle of a symmetric matrix, long enough for several rounds of chunks. Entry k is on line k + 3.
std::string long_file(int declared, const std::string& ending) {
  std::string text = market("coordinate real symmetric", "5000 5000 " + std::to_string(declared) + ending);
  for (int k = 0; k < 100000; ++k) {
    const int row = k * 7 % 5000;
    text += std::to_string(row + 1) + " " + std::to_string(k % (row + 1) + 1) + " 0.1234567890123";
    text += std::to_string(k) + ending;
  }
  return text;
}

std::string compress(const std::string& text, const char* filter) {
  std::string bytes(text.size() + 1000, '\0');
  size_t used = 0;
  archive* writer = archive_write_new();
  archive_write_add_filter_by_name(writer, filter);
  archive_write_set_format_raw(writer);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  archive_entry* entry = archive_entry_new();
  archive_entry_set_filetype(entry, AE_IFREG);
  archive_write_header(writer, entry);
  archive_write_data(writer, text.data(), text.size());
  archive_entry_free(entry);
  archive_write_free(writer);
  return bytes.substr(0, used);
}

class Market : public testing::Test {
 protected:
  std::string save(const std::string& content) const { return dir.write("a.mtx", content); }
  Csr parse(const std::string& content) const { return load(save(content)); }
  std::string error(const std::string& content) const { return load_error(save(content)); }

  ScratchDir dir;
};

TEST_F(Market, MirrorsOneTriangleAndCountsTheDiagonalOnce) {
  const Csr a = parse(market("coordinate real symmetric", "2 2 2\n1 1 2\n2 1 3\n"));
  EXPECT_EQ(a.nnz(), 3);
  EXPECT_THAT(row_sums(a), ElementsAre(5, 3));
  EXPECT_TRUE(same_bits(a, parse(market("coordinate real hermitian", "2 2 2\n1 2 3\n1 1 2\n"))));
  EXPECT_THAT(row_sums(parse(market("coordinate integer skew-symmetric", "2 2 1\n2 1 3\n"))), ElementsAre(-3, 3));
  EXPECT_THAT(row_sums(parse(market("coordinate pattern symmetric", "3 3 2\n2 1\n1 3\n"))), ElementsAre(2, 1, 1));
}

TEST_F(Market, SumsRepeatsAndKeepsEmptyRows) {
  const Csr a = parse(general("3 4 2\n2 1 2\n2 1 3\n"));
  EXPECT_EQ(a.nnz(), 1);
  EXPECT_EQ(a.cols, 4);
  EXPECT_THAT(row_sums(a), ElementsAre(0, 5, 0));
  EXPECT_THAT(row_sums(parse(general("2 5 0\n"))), ElementsAre(0, 0));
  EXPECT_EQ(parse(general("0 0 0")).rows, 0);
}

TEST_F(Market, ReadsArraysAndVectors) {
  EXPECT_THAT(listed(parse(market("array real general", "2 2\n1\n0\n3\n4\n")).val), ElementsAre(1, 3, 0, 4));
  EXPECT_THAT(listed(parse(market("array real symmetric", "2 2\n1\n2\n3\n")).val), ElementsAre(1, 2, 2, 3));
  EXPECT_THAT(listed(parse(market("array real skew-symmetric", "2 2\n7\n")).val), ElementsAre(0, -7, 7, 0));
  EXPECT_THAT(row_sums(parse("%%MatrixMarket vector coordinate real general\n3 1\n2 8\n")), ElementsAre(0, 8, 0));
  EXPECT_THAT(row_sums(parse("%%MatrixMarket vector array double general\n2\n4\n5\n")), ElementsAre(4, 5));
}

TEST_F(Market, ReadsFilesAsPeopleSaveThem) {
  const std::string clean = general("2 2 2\n1 1 1500\n2 1 0\n");
  const Csr expected = parse(clean);
  for (const std::string& variant : std::vector<std::string>{
           "\xEF\xBB\xBF" + clean,
           "\n" + clean.substr(0, clean.size() - 1),
           "%%matrixmarket  MATRIX   Coordinate\tReal General \r\n2 2 2\r\n1 1 1500\r\n2 1 0\r\n",
           "%%MatrixMarket matrix coordinate real general\r2 2 2\r1 1 1500\r2 1 0\r",
           general("% note\n\n 2\t2\t2\n\n\t1\t1\t1500 % first\n% note\n2 1 0\n\n \n"),
           general("%" + std::string(600000, 'x') + "\n2 2 2\n1 1 1.5D+03\n2 1 0d0\n"),
           general("2 2 2\n+1 +1 +1.5E3\n2 1 1e-999\n"),
       })
    EXPECT_TRUE(same_bits(parse(variant), expected)) << variant.substr(0, 100);
}

TEST_F(Market, NamesTheLineAndCauseOfAFault) {
  const std::pair<std::string, const char*> faults[] = {
      {"", "a.mtx:1: the file is empty"},
      {"1 2 3\n", "a.mtx:1: not a Matrix Market file"},
      {market("coordinate real symetric", ""), "a.mtx:1: unknown symmetry 'symetric'; did you mean 'symmetric'?"},
      {market("coordinate complex general", "1 1 1\n1 1 2\n"), "a.mtx:3: the value is missing"},
      {market("array pattern general", ""), "a.mtx:1: an array holds only values"},
      {market("array real", ""), "a.mtx:1: the banner lacks its symmetry"},
      {market("array real symmetric", "2 3\n"), "a.mtx:2: a matrix with a symmetry must be square"},
      {market("coordinate real symmetric", "2 2 2\n2 1 3\n1 2 3\n"), "both (2, 1) and (1, 2) are stored"},
      {general("% note\n"), "a.mtx:2: the file ends before the line of sizes"},
      {general("3000000000 1 0\n"), "a.mtx:2: the number of rows 3000000000 is outside the range"},
      {general("2 2 1\n1 1 1,5\n"), "a.mtx:3: the value '1,5' has a decimal comma"},
      {general("2 2 1\n1 1 2\u00A0\n"), "a.mtx:3: the value '2<no-break space>' is not a number"},
      {general("2 2 1\n\n1 0 1\n"), "a.mtx:4: the column index is 0, but indices start at 1"},
      {general("2 2 1\n3 1 1\n"), "a.mtx:3: the row index 3 is outside the range from 1 to 2"},
      {general("2 2 1\n18446744073709551617 1 1\n"), "a.mtx:3: the row index 18446744073709551617 is outside"},
      {general("2 2 1\n1 1.5 1\n"), "a.mtx:3: the column index '1.5' is not a whole number"},
      {general("2 2 1\n1 1\n"), "a.mtx:3: the value is missing"},
      {general("2 2 1\n1 1 2x\n"), "a.mtx:3: the value '2x' is not a number"},
      {general("2 2 1\n1 1 1e999\n"), "a.mtx:3: the value 1e999 is too large"},
      {general("2 2 1\n1 1 1 0\n"), "a.mtx:3: unexpected '0'"},
      {general("2 2 1\n1 1 1\n2 2 1\n"), "a.mtx:4: more entries than the 1 declared"},
      {general("2 2 2\n1 1 1\n"), "a.mtx:3: the file ends after 1 of its 2 entries"},
      {std::string(5 << 20, '%'), "a.mtx: a line is longer than 4 MiB"},
  };
  for (const auto& [content, message] : faults) EXPECT_THAT(error(content), HasSubstr(message));
  EXPECT_THAT(load_error(dir.path()), HasSubstr("directory"));
  EXPECT_THAT(load_error("/dev/null"), HasSubstr("not a pipe or a device"));
}

TEST_F(Market, RefusesAnImpossibleCountWhenOpened) {
  const std::string path = save(general("100000 100000 2300000000\n1 1 1\n"));
  EXPECT_THAT(refusal([&] { open_source(path); }), HasSubstr("a.mtx:2: declares 2300000000 entries"));
}

TEST_F(Market, GivesTheSameRowsForAnyRangeAndThreadCount) {
  expect_ranges_match_whole(*open_source(save(long_file(100000, "\n"))));
}

TEST_F(Market, CountsLinesAcrossChunks) {
  EXPECT_THAT(error(long_file(100001, "\r\n") + "1 1 x"), HasSubstr("a.mtx:100003: the value 'x'"));
  EXPECT_THAT(error(long_file(90000, "\r")), HasSubstr("a.mtx:90003: more entries"));
}

TEST_F(Market, ReadsCompressedFilesAndNoticesDamage) {
  std::string text = general("500 1 500\n");
  for (int row = 1; row <= 500; ++row) text += std::to_string(row) + " 1 " + std::to_string(row * row) + "\n";
  const Csr expected = parse(text);
  for (const char* filter : {"gzip", "bzip2", "xz", "lz4"}) {
    SCOPED_TRACE(filter);
    std::string bytes = compress(text, filter);
    EXPECT_TRUE(same_bits(parse(bytes), expected));
    EXPECT_THAT(error(bytes.substr(0, bytes.size() / 2)), HasSubstr("truncated or corrupt"));
    EXPECT_THAT(error(bytes.substr(0, bytes.size() - 2)), HasSubstr("truncated or corrupt"));
    bytes[bytes.size() - 6] ^= 1;  // in the trailer, so the text itself still looks right
    EXPECT_THAT(error(bytes), HasSubstr("truncated or corrupt"));
  }
  EXPECT_TRUE(same_bits(parse(compress(text, "zstd")), expected));
}

TEST_F(Market, RefusesAFileThatExpandsPastTheLimit) {
  std::string bytes = compress(general("1 1 0\n"), "bzip2");
  const std::string mebibyte = compress("%" + std::string(1 << 20, 'x') + "\n", "bzip2");
  for (int k = 0; k < 257; ++k) bytes += mebibyte;
  EXPECT_THAT(error(bytes), HasSubstr("expands to more than 256 MiB and 1000 times its size"));
}

TEST_F(Market, IsNamedWithoutFolderAndEndings) {
  const std::string path = dir.write("é 1.5.mtx.gz", compress(general("1 1 0\n"), "gzip"));
  const auto source = open_source(dir.path() / "." / "é 1.5.mtx.gz");
  EXPECT_EQ(source->name(), "é 1.5");
  EXPECT_EQ(source->identity(), std::filesystem::canonical(path));
}

}  // namespace
}  // namespace spmvlab::test
