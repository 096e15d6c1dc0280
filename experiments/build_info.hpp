#pragma once

namespace spmvlab {

extern const char* const kVersion;
extern const char* const kCompiler;
extern const char* const kFlags;
extern const char* const kInstalledPeers;  ///< their folder, from that of the programs

}  // namespace spmvlab
