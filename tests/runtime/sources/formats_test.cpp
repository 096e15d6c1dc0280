#include <archive.h>
#include <archive_entry.h>

#include "runtime/sources/writing.hpp"
#include "tests/runtime/sources/helpers.hpp"

namespace spmvlab::test {
namespace {

using Members = std::vector<std::pair<std::string, std::string>>;

std::string packed(const char* ending, const Members& members) {
  std::string bytes(1 << 16, '\0');
  size_t used = 0;
  archive* writer = archive_write_new();
  archive_write_set_format_filter_by_ext(writer, ending);
  archive_write_open_memory(writer, bytes.data(), bytes.size(), &used);
  for (const auto& [name, content] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(content));
    archive_write_header(writer, entry);
    archive_write_data(writer, content.data(), content.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return bytes.substr(0, used);
}

std::string npy(const std::string& type, const std::string& shape, const std::string& items) {
  const std::string header = "{'descr': '" + type + "', 'fortran_order': False, 'shape': (" + shape + "), }\n";
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + items;
}

std::string npy(const std::vector<char>& items) {
  return npy("|i1", std::to_string(items.size()) + ",", {items.begin(), items.end()});
}

std::string npz(const std::string& format, Members members) {
  members.insert(members.end(), {{"format.npy", npy("|S3", "", format)}, {"shape.npy", npy({2, 2})}});
  members.emplace_back("data.npy", npy({5, -3}));
  return packed("a.zip", members);
}

std::string boeing(const std::string& format, const std::string& data) {
  return "title\n 3 1 1 1 0\nRSA 2 2 2 0\n(3I1) (2I1) " + format + "\n" + data;
}

class Formats : public testing::Test {
 protected:
  std::string save(const std::string& content) const { return dir.write("é a", content); }
  std::vector<double> sums(const std::string& content) const { return row_sums(load(save(content))); }
  std::string error(const std::string& content) const { return load_error(save(content)); }

  ScratchDir dir;
};

TEST_F(Formats, BoeingIsReadByWidthAndAsPeopleSaveIt) {
  for (const std::string& file : {
           boeing("(5E15.8)", "133\n12\n 4.50000000E+00-2.00000000E+00\n"),
           boeing("(3(1P,E24.16))", "133\n12\n  4.5000000000000000E+00 -2.0000000000000000E+00"),
           boeing("(1p2f5.1)", "133\n12\n 45.0-20.0\n"),
           "\xEF\xBB\xBF" + boeing("(2D9.1)", "1\t3\t3\r\n\r\n1 2\r\n0.45d+01\t-.2+001\r\n"),
       })
    EXPECT_THAT(sums(file), ElementsAre(2.5, -2)) << file;
}

TEST_F(Formats, BoeingFaultsAreNamed) {
  EXPECT_THAT(error(boeing("(2F5.1)", "133\n12\n  4,5  2,0\n")), HasSubstr(":7: the value '4,5' has a decimal comma"));
  EXPECT_THAT(error(boeing("(2F5.1)", "022\n01\n  4.5  2.0\n")), HasSubstr("0-based"));
  EXPECT_THAT(error("t\n1 1 1 1\nrua 9 9 2300000000\n"), HasSubstr(":3: declares 2300000000 entries"));
  EXPECT_THAT(error("t\n1 1 1 1\nrse 9 9 2\n"), HasSubstr("elemental"));
}

TEST_F(Formats, NpzHoldsRowsColumnsOrCoordinates) {
  const Members compressed{{"indptr.npy", npy({0, 2, 2})}, {"indices.npy", npy({0, 1})}};
  EXPECT_THAT(sums(npz("csr", compressed)), ElementsAre(2, 0));
  EXPECT_THAT(sums(npz("csc", compressed)), ElementsAre(5, -3));
  EXPECT_THAT(sums(npz("coo", {{"row.npy", npy({1, 0})}, {"col.npy", npy({1, 1})}})), ElementsAre(-3, 5));
  EXPECT_THAT(sums(npz("coo", {{"coords.npy", npy({1, 0, 1, 1})}})), ElementsAre(-3, 5));
  EXPECT_THAT(error(npz("bsr", compressed)), HasSubstr("'bsr' is not supported"));
  EXPECT_THAT(error(npz("coo", {{"row.npy", npy("<i8", "2300000000,", "")}})), HasSubstr("cannot hold"));
}

TEST_F(Formats, AnArchiveGivesItsMainMatrix) {
  const std::string vector = "%%MatrixMarket matrix array real general\n1 1\n";
  EXPECT_THAT(sums(packed("a.tar.gz", {{"m/m_b.mtx", vector + "1"}, {"m/m.mtx", vector + "2"}})), ElementsAre(2));
  EXPECT_THAT(error(packed("a.tar", {{"a.mtx", vector}, {"b.mtx", vector}})), HasSubstr("holds 2 .mtx"));
}

TEST_F(Formats, WrittenFilesReadBackExactly) {
  const Csr a = load("banded:n=5000");
  for (const char* name : {"a.mtx", "a.mtx.gz", "a.petsc"}) {
    MatrixWriter(dir.path() / name).write(a.view(), "note");
    EXPECT_TRUE(same_bits(load(dir.path() / name), a)) << name;
    expect_ranges_match_whole(*open_source(dir.path() / name));
  }
  const std::string petsc = read_file(dir.path() / "a.petsc");
  EXPECT_THAT(error(petsc.substr(0, 100)), HasSubstr("can hold only 100 bytes"));
  EXPECT_THAT(error(petsc.substr(0, petsc.size() - 4 * a.nnz())), HasSubstr("single-precision"));
  EXPECT_THAT(error(petsc + std::string(8 * a.nnz(), '\0')), HasSubstr("complex"));
}

TEST_F(Formats, ComplexEntriesBecomeBlocks) {
  const auto values = [&](const std::string& symmetry) {
    const auto source = open_source(save("%%MatrixMarket matrix coordinate complex " + symmetry + "\n2 2 1\n2 1 3 4"));
    expect_ranges_match_whole(*source);
    return listed(source->read_all().val);
  };
  EXPECT_THAT(values("symmetric"), ElementsAre(3, -4, 4, 3, 3, -4, 4, 3));
  EXPECT_THAT(values("hermitian"), ElementsAre(3, 4, -4, 3, 3, -4, 4, 3));
  EXPECT_THAT(values("skew-symmetric"), ElementsAre(-3, 4, -4, -3, 3, -4, 4, 3));
}

}  // namespace
}  // namespace spmvlab::test
