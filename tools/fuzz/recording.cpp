// A recording, read through and then with a seek.

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>

#include "harness.h"
#include "recording/reader.h"
#include "recording/writer.h"
#include "support/sample_stream.h"

// Hardly a mutation would get past a CRC or zstd, so here every CRC is the same and nothing is compressed.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
std::uint32_t libdeflate_crc32(std::uint32_t /*before*/, const void* /*bytes*/, std::size_t /*size*/) { return 1; }
std::size_t ZSTD_decompressDCtx(void* /*context*/, void* to, std::size_t room, const void* from, std::size_t size) {
  // The last bytes, because the first chunk has a frame's header before them.
  const std::size_t count = std::min(room, size);
  std::memcpy(to, static_cast<const char*>(from) + (size - count), count);
  return count;
}
std::size_t ZSTD_compressCCtx(void* context, void* to, std::size_t room, const void* from, std::size_t size,
                              int /*level*/) {
  return ZSTD_decompressDCtx(context, to, room, from, size);
}
}
// NOLINTEND(readability-identifier-naming)

namespace termos::fuzz {

void tryInput(std::string_view bytes) {
  Symbols symbols;
  RecordingReader reader(fileWith(bytes), symbols, {.chunkBytes = 1 << 20});
  monitor(sampleScenarios(), reader, symbols);
  testing::linesOf(reader.seek(2 * kSecond / 1000).events, symbols);
  testing::drain(reader, symbols);
}

std::vector<std::string> seeds() {
  std::vector<std::string> recordings;
  for (unsigned seed = 0; seed < 5; ++seed) {
    Symbols symbols;
    const testing::SampleStream stream(symbols, seed, 30);
    testing::ListSource source(stream.events, 10);
    const std::string path = fileWith("");
    RecordingWriter writer(path, {}, symbols, {.overwrite = true, .snapshotEvents = 15});
    for (Batch batch; source.next(batch);) writer.write(batch);
    writer.finish({});
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    recordings.push_back(bytes.str());
  }
  return recordings;
}

}  // namespace termos::fuzz
