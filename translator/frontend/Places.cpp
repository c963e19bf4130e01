#include "translator/frontend/Places.h"

#include "common/Resources.h"
#include "runtime/cuda/Libraries.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

namespace cu2asc {

SourcePlace placeOf(const clang::SourceManager &sources, clang::SourceLocation location) {
  if (location.isInvalid()) return {};
  const clang::PresumedLoc place = sources.getPresumedLoc(sources.getFileLoc(location), /*UseLineDirectives=*/false);
  if (place.isInvalid()) return {};
  return {std::filesystem::path(place.getFilename()).lexically_normal().string(), place.getLine(), place.getColumn()};
}

bool isInOurCudaHeaders(const clang::SourceManager &sources, clang::SourceLocation location) {
  static const std::string folder = sharePath("runtime/cuda/").string();
  return location.isValid() && sources.getFilename(sources.getExpansionLoc(location)).starts_with(folder);
}

bool isInOurCudaHeaders(const clang::Decl &declaration) {
  return isInOurCudaHeaders(declaration.getASTContext().getSourceManager(), declaration.getLocation());
}

bool isInOurLibraries(const clang::Decl &declaration) {
  const clang::SourceManager &sources = declaration.getASTContext().getSourceManager();
  return cuda::isLibraryFile(sources.getFilename(sources.getExpansionLoc(declaration.getLocation())));
}

bool isInUserFile(const clang::SourceManager &sources, clang::SourceLocation location) {
  if (location.isInvalid()) return false;
  const clang::SourceLocation inFile = sources.getExpansionLoc(location);
  return sources.getFileEntryRefForID(sources.getFileID(inFile)) && !sources.isInSystemHeader(inFile) &&
         !isInOurCudaHeaders(sources, inFile);
}

} // namespace cu2asc
