#include "translator/frontend/Places.h"
#include "translator/import/Importer.h"
#include "translator/ir/Walk.h"

#include <llvm/Support/SaveAndRestore.h>

namespace cu2asc {
namespace import {
namespace {

/// How the launcher names each parameter. The members of a pack share one name.
std::string hostNameOf(const clang::FunctionDecl &instance, const clang::FunctionDecl &definition, unsigned index) {
  const std::string name = instance.getParamDecl(index)->getNameAsString();
  const auto isNamesake = [&](const clang::ParmVarDecl *other) { return other->getName() == name; };
  const auto *written = llvm::find_if(definition.parameters(), isNamesake);
  if (written == definition.param_end() || !(*written)->isParameterPack()) return name;
  const auto position = llvm::count_if(instance.parameters().take_front(index), isNamesake);
  return "std::get<" + std::to_string(position) + ">(std::tie(" + name + "...))";
}

} // namespace

std::optional<ir::Kernel> Importer::run(const clang::FunctionDecl &instance) {
  Frame frame{.function = &instance, .returnLabel = label("returned")};
  frame_ = &frame;
  block_ = &kernel_.body;
  kernel_.name = instance.getNameAsString();
  kernel_.place = place_ = placeFor(instance.getLocation());
  reached_.insert(&instance);
  for (const auto [index, parameter] : llvm::enumerate(instance.parameters())) {
    try {
      if (parameter->isReferenced()) bindParameter(*parameter, hostNameOf(instance, *source_.definition, index));
    } catch (const Refused &) {
      frame.addresses[parameter] = ir::constant(Type::Pointer, 0);
    }
  }
  emitLabeled(frame.returnLabel, capture([&] { statement(instance.getBody()); }));
  if (refused_) return std::nullopt;
  return std::move(kernel_);
}

void Importer::refuse(const char *id, clang::SourceLocation where, const std::string &message) {
  diagnostics_.add(id, placeFor(where), message);
  refused_ = true;
  throw Refused{};
}

void Importer::refuseConstruct(const clang::Stmt *stmt, const std::string &what) {
  refuse("device-construct", stmt->getBeginLoc(), what + " cannot be translated in device code");
}

SourcePlace Importer::placeFor(clang::SourceLocation location) const {
  return frame_->isUsers && location.isValid() ? placeOf(context().getSourceManager(), location) : place_;
}

Type Importer::typeOf(clang::QualType type, const clang::Stmt *where) {
  if (const auto scalar = scalarType(type, context())) return *scalar;
  refuseConstruct(where, "a value of type '" + type.getAsString() + "'");
}

void Importer::emit(ir::Stmt stmt) {
  constexpr std::size_t kMaxStatements = 200'000;
  if (++statementCount_ > kMaxStatements) {
    diagnostics_.add("kernel-too-large", kernel_.place,
                     "'" + kernel_.name + "' has over " + std::to_string(kMaxStatements) + " statements once inlined");
    throw std::length_error(kernel_.name);
  }
  stmt.place = place_;
  block_->push_back(std::move(stmt));
}

ir::Block Importer::capture(llvm::function_ref<void()> fill) {
  ir::Block block;
  const llvm::SaveAndRestore inside(block_, &block);
  fill();
  return block;
}

ExprPtr Importer::pin(ExprPtr value, const std::string &name) {
  if (!ir::readsMemory(value)) return value;
  const ir::Variable *variable = kernel_.temporary(name, value->type);
  emit(ir::assign(variable, std::move(value)));
  return ir::read(variable);
}

ExprPtr Importer::release(const Held &held) {
  if (held.position == block_->size()) return held.value;
  const auto end = static_cast<std::ptrdiff_t>(block_->size());
  ExprPtr pinned = pin(held.value);
  std::rotate(block_->begin() + static_cast<std::ptrdiff_t>(held.position), block_->begin() + end, block_->end());
  return pinned;
}

void Importer::emitLabeled(const ir::Variable *name, ir::Block body) {
  emit({.kind = ir::Stmt::Kind::Labeled, .target = name, .body = std::move(body)});
}

void Importer::emitExit(const ir::Variable *name) { emit({.kind = ir::Stmt::Kind::Exit, .target = name}); }

} // namespace import

std::optional<ir::Kernel> importKernel(const clang::FunctionDecl &instance, const KernelSource &source,
                                       std::vector<const clang::FunctionDecl *> &reached, Diagnostics &diagnostics) {
  import::Importer importer(source, diagnostics);
  try {
    std::optional<ir::Kernel> kernel = importer.run(instance);
    for (const clang::FunctionDecl *function : importer.reached())
      if (!llvm::is_contained(reached, function)) reached.push_back(function);
    return kernel;
  } catch (const std::length_error &) {
    return std::nullopt;
  }
}

} // namespace cu2asc
