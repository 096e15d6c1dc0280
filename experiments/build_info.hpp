#pragma once

namespace spmvlab {

extern const char* const kVersion;
extern const char* const kCompiler;
extern const char* const kFlags;

}  // namespace spmvlab
