#include <gmock/gmock.h>

#include "experiments/sweep/launcher.hpp"
#include "kernels/core/error.hpp"

namespace spmvlab {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Per = RankCount::Per;

Cluster unlike_nodes() {
  return {{Topology::synthetic("pack:2 [numa] core:4 pu:2"), Topology::synthetic("pack:1 [numa] core:4 pu:1")},
          {"big", "small"}};
}

TEST(Cluster, DealsRanksInProportionToCores) {
  const Cluster cluster = unlike_nodes();
  EXPECT_EQ(cluster.resolve({6}, kAll, "compact", "all"), (Layout{6, 2, "compact", "all", {4, 2}}));
  EXPECT_EQ(cluster.resolve({kAll}, 4, "compact", "all"), (Layout{3, 4, "compact", "all", {2, 1}}));
  EXPECT_EQ(cluster.resolve({1, Per::node}, kAll, "compact", "all"), (Layout{2, 4, "compact", "all", {1, 1}}));
  EXPECT_EQ(cluster.resolve({2, Per::numa}, kAll, "compact", "all"), (Layout{6, 2, "numa", "all", {4, 2}}));
  EXPECT_FALSE(cluster.oversubscribed(cluster.resolve({1}, 8, "compact", "all")));
  EXPECT_TRUE(cluster.oversubscribed(cluster.resolve({1, Per::node}, 8, "compact", "all")));
}

TEST(Cluster, KeepsToAKindOfCore) {
  Cluster laptop{{Topology::synthetic("pack:1 core:6 pu:1")}};
  for (int core = 2; core < 6; ++core) laptop.nodes[0].cores[core].kind = 1;
  EXPECT_THAT(laptop.nodes[0].with_cores("slow").cpus(), ElementsAre(2, 3, 4, 5));
  EXPECT_EQ(laptop.resolve({1}, kAll, "compact", "fast").threads, 2);
  EXPECT_THROW(laptop.resolve({1}, kAll, "compact", "2"), Unsuitable);
}

TEST(Launcher, TakesTheUsersCommandOrFlags) {
  Cluster cluster = unlike_nodes();
  const auto command = [&](const std::vector<std::string>& launcher) {
    cluster.launcher = launcher;
    return join(launch_command(cluster, cluster.resolve({3}, 2, "compact", "all"), false, {"worker"}), " ");
  };
  EXPECT_THAT(command({"mpirun", "--tag-output"}), HasSubstr(" mpirun --tag-output --bind-to none"));
  EXPECT_THAT(command({}), testing::ContainsRegex("-np 2 --host big:2 env .* worker : -np 1 --host small:1 env "));
  EXPECT_THAT(command({"srun", "--mpi=pmix", "-c{threads}"}), HasSubstr(" srun --mpi=pmix -c2 -n 3 env "));
  EXPECT_THAT(command({"mpirun", "-n", "{ranks}", "-H", "{hosts}"}), HasSubstr(" mpirun -n 3 -H big:2,small:1 env "));
}

}  // namespace
}  // namespace spmvlab
