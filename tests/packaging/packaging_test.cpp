// termos as it is installed, used with the checkout and the build folder hidden.

#include <doctest/doctest.h>

#include <filesystem>

#include "support/process.h"

namespace termos::testing {
namespace {

struct Installation {
  Installation() {
    std::filesystem::copy(sourcePath("tests/packaging/outside"), folder / "outside");
    folder.write("greeted.termos", "scenario greeted { roles n  n does greet  assert true }");
  }

  Finished attempt(const Words& command) const {
    return run(command, {}, {.folder = folder.path(), .patience = std::chrono::minutes(8)});
  }

  std::string succeed(const Words& command) const {
    const Finished finished = attempt(command);
    REQUIRE_MESSAGE(finished.status == 0, command.back(), ": ", finished.out, finished.err);
    return finished.out;
  }

  void install() const { succeed({"cmake", "--install", TERMOS_BUILD_DIR, "--prefix", folder / "usr"}); }

  /// Runs a script in a mount namespace that lacks the checkout.
  std::string elsewhere(const std::string& script) const {
    const std::string preamble = R"(set -euo pipefail
      mount -t tmpfs none "$1"; mount -t tmpfs none "$2"; test ! -e "$2/CMakeLists.txt"
      export PATH=$PWD/usr/bin:$PATH PKG_CONFIG_PATH=$PWD/usr/lib/pkgconfig CMAKE_PREFIX_PATH=$PWD/usr
      greets() { termos watch greeted.termos --require-coverage -- "$1"; }
    )";
    return succeed({"unshare", "--map-root-user", "--mount", "bash", "-c", preamble + script, "script",
                    TERMOS_BUILD_DIR, sourcePath("")});
  }

  TemporaryFolder folder;
};

TEST_CASE_FIXTURE(Installation, "the Debian package names its libraries and runs the demo and the packs") {
  succeed({"cpack", "--config", std::string(TERMOS_BUILD_DIR) + "/CPackConfig.cmake", "-B", folder / "package"});
  const std::string depends = elsewhere("dpkg-deb -x package/termos_*.deb .; dpkg-deb -f package/termos_*.deb Depends");
  for (const char* package : {"libzmq5", "libantlr4-runtime", "libns3", "sumo"}) CHECK_CONTAINS(depends, package);

  const std::string demo = elsewhere("termos demo --speed 1000 --summary -");
  CHECK(query(demo, ".scenarios.stale_details.fail > 0") == "true");
  const std::string olsr =
      elsewhere("termos watch olsr --summary - -- termos-manet --protocol=olsr --nodes=4 --flows=0");
  CHECK(query(olsr, ".scenarios.hello_interval.pass > 0") == "true");
  const std::string lab = elsewhere("termos-lab babel/lost-request.toml --set duration=0.2 --set max_lag=60 -o -");
  CHECK_CONTAINS(lab, R"("program":"babeld")");
  elsewhere("termos lint aodv dsdv gmp road-safety routing traffic v2x");
}

TEST_CASE_FIXTURE(Installation, "an installation has a man page and completes commands and flags and packs") {
  install();
  const std::string page = elsewhere("groff -Kutf8 -man -ww -Tutf8 -P-cbou usr/share/man/man1/termos.1 2>&1");
  CHECK_CONTAINS(page, "--source-timeout SECONDS");
  CHECK_FALSE(contains(page, "warning:"));

  const auto completions = [&](const std::string& words) {
    return elsewhere("source usr/share/bash-completion/completions/termos; COMP_WORDS=(" + words +
                     R"sh(); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _termos || true; echo -n "${COMPREPLY[*]}")sh");
  };
  CHECK(completions("termos rep") == "replay report");
  CHECK(completions("termos watch --sou") == "--sources --source-timeout");
  CHECK(completions("termos watch traf") == "traffic");
  CHECK(completions("termos watch --record ao").empty());
  CHECK(completions("termos watch aodv -- ./sim --sou").empty());
}

TEST_CASE_FIXTURE(Installation, "find_package gives the client and the ns-3 helper") {
  install();
  const std::string out = elsewhere(R"(cmake -S outside -B build -G Ninja -DPARTS='ns3;platform'; cmake --build build
    greets build/plain; greets build/attached
    cmake -S outside -B bare -G Ninja -DCMAKE_DISABLE_FIND_PACKAGE_ns3=ON; cmake --build bare; greets bare/plain
    ! cmake -S outside -B bare -DPARTS=ns3 2>&1)");
  CHECK_CONTAINS(out, "termos::ns3 is missing");
}

TEST_CASE_FIXTURE(Installation, "pkg-config gives the client and the ns-3 helper") {
  install();
  const std::string out = elsewhere(R"(
    g++ -std=c++17 outside/plain.cpp -o plain $(pkg-config --cflags --libs termos); greets ./plain
    g++ -std=c++17 outside/attached.cpp -o attached $(pkg-config --cflags --libs termos-ns3); greets ./attached)");
  CHECK_CONTAINS(out, "No violation");
}

TEST_CASE_FIXTURE(Installation, "the installed contrib module builds without AODV, DSDV, OLSR and Wi-Fi" *
                                    doctest::test_suite("long")) {
  install();
  std::filesystem::copy(sourcePath("tests/packaging/ns3_tree"), folder / "tree");
  const std::string out = elsewhere(R"(mkdir tree/contrib; cp -r usr/share/termos/ns3-contrib/termos tree/contrib
    cmake -S tree -B build -G Ninja -DCMAKE_UNITY_BUILD=ON; cmake --build build; greets build/attached)");
  CHECK_CONTAINS(out, "the module wifi is not enabled");
  CHECK_CONTAINS(out, "No violation");
}

TEST_CASE_FIXTURE(Installation, "an ns-3 that termos can't use is left out with its reason, and the monitor is not") {
  const auto configureWith = [&](const std::string& version, const std::string& config) {
    folder.write("ns3/ns3Config.cmake", config);
    folder.write("ns3/ns3ConfigVersion.cmake", "set(PACKAGE_VERSION " + version + ")");
    const Finished configured = attempt({"cmake", "-S", sourcePath(""), "-B", "build", "-G", "Ninja",
                                         "-DTERMOS_TESTS=OFF", "-Dns3_DIR=" + folder / "ns3"});
    REQUIRE_MESSAGE(configured.status == 0, configured.err);
    const std::string targets = succeed({"ninja", "-C", "build", "-t", "targets", "all"});
    CHECK(contains(targets, "\ntermos:"));
    CHECK_FALSE(contains(targets, "termos_ns3"));
    return configured.err;
  };
  CHECK_CONTAINS(configureWith("3.48", "message(FATAL_ERROR libns3-wifi-is-gone)"), "libns3-wifi-is-gone");
  CHECK_CONTAINS(configureWith("3.36.1", ""), "3.36.1");
  CHECK_CONTAINS(configureWith("3.48", "add_library(ns3::core INTERFACE IMPORTED)"), "ns3::network");
}

TEST_CASE_FIXTURE(Installation, "FetchContent gives the client without the monitor's dependencies") {
  install();
  std::filesystem::create_directory(folder / "repository");
  for (const char* part : {"CMakeLists.txt", "adapters", "grammar", "monitor", "schemas", "tools"}) {
    succeed({"cp", "-r", sourcePath(part), "repository"});
  }
  elsewhere(R"(git init -q -b main repository; git -C repository add .
    git -C repository -c user.name=test -c user.email=test@localhost commit -q --no-gpg-sign -m test
    cmake -S outside -B build -G Ninja -DTERMOS_URL="file://$PWD/repository"; cmake --build build; greets build/plain)");
  const std::string cache = readFile(folder / "build/CMakeCache.txt");
  CHECK_CONTAINS(cache, "FlatBuffers_DIR");
  for (const char* name : {"antlr", "ANTLR", "Java", "Boost", "absl", "spdlog", "simdjson", "ns3_DIR", "ESBUILD"}) {
    CHECK_MESSAGE(!contains(cache, name), name);
  }
}

}  // namespace
}  // namespace termos::testing
