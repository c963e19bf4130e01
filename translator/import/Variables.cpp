// Where declared things live: parameters, locals, shared memory and device variables.
#include "translator/import/Importer.h"

#include <clang/AST/Attr.h>
#include <clang/Analysis/Analyses/ExprMutationAnalyzer.h>
#include <llvm/ADT/Sequence.h>

namespace cu2asc::import {
namespace {

/// A larger parameter goes through device memory, since a launch takes at most 128 arguments.
constexpr std::size_t kMaxParameterLeaves = 40;
constexpr std::size_t kMaxNamedLeaves = 64;
constexpr std::size_t kMaxInlineTableLeaves = 16;

/// "box.corners[1].x" gives "box_corners_1_x".
std::string identifierFor(llvm::StringRef path) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(path, words, ".[]");
  return llvm::join(words, "_");
}

Type pointeeOf(clang::QualType type, const clang::ASTContext &context) {
  return type.isNull() || type->getPointeeType().isNull() ? Type::U8 : elementType(type->getPointeeType(), context);
}

bool holdsAddress(const clang::APValue &value) {
  const auto any = [](unsigned count, auto part) {
    return llvm::any_of(llvm::seq(count), [&](unsigned i) { return holdsAddress(part(i)); });
  };
  if (value.isLValue()) return !value.getLValueBase().isNull();
  if (value.isUnion()) return value.getUnionField() && holdsAddress(value.getUnionValue());
  if (value.isArray())
    return any(value.getArrayInitializedElts(), [&](unsigned i) -> auto & { return value.getArrayInitializedElt(i); });
  return value.isStruct() &&
         (any(value.getStructNumBases(), [&](unsigned i) -> auto & { return value.getStructBase(i); }) ||
          any(value.getStructNumFields(), [&](unsigned i) -> auto & { return value.getStructField(i); }));
}

/// Appends the bits of each number in an array. False if it holds anything else.
bool listBits(const clang::APValue &value, std::vector<std::string> &items) {
  if (value.isInt() || value.isFloat()) {
    items.push_back(
        "0x" +
        llvm::toString(value.isInt() ? llvm::APInt(value.getInt()) : value.getFloat().bitcastToAPInt(), 16, false));
    return true;
  }
  return value.isArray() && llvm::all_of(llvm::seq(value.getArraySize()), [&](unsigned i) {
           return listBits(
               i < value.getArrayInitializedElts() ? value.getArrayInitializedElt(i) : value.getArrayFiller(), items);
         });
}

std::string qualifiedName(const clang::VarDecl &variable) {
  clang::PrintingPolicy policy = variable.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.FullyQualifiedName = true;
  std::string name = "::";
  llvm::raw_string_ostream stream(name);
  variable.getNameForDiagnostic(stream, policy, true);
  return name;
}

std::string hostValueOf(const std::string &name, const Leaf &leaf, Type passed) {
  const std::string integer = (ir::isSigned(passed) ? "int" : "uint") + std::to_string(ir::bitsOf(passed)) + "_t";
  if (leaf.accessible && passed == leaf.type)
    return leaf.declared->isEnumeralType() ? "static_cast<" + integer + ">(" + name + leaf.path + ")"
                                           : name + leaf.path;
  const std::string type = passed == Type::Pointer ? "void *" : passed == Type::F32 ? "float" : integer;
  return "cu2asc::fieldAt<" + type + ">(" + name + ", " + std::to_string(leaf.offset) + ")";
}

} // namespace

bool isBuiltInPlaceOfResult(const clang::VarDecl &variable) {
  return variable.isNRVOVariable() && !variable.getType().isTriviallyCopyableType(variable.getASTContext());
}

ExprPtr Importer::allocate(const std::string &name, clang::QualType type, bool temporary, ir::Storage storage) {
  ir::Object object{.name = name.empty() ? "unnamed" : name,
                    .storage = storage,
                    .element = elementType(type, context()),
                    .temporary = temporary || !frame_->isUsers};
  if (storage != ir::Storage::DynamicShared) object.size = type->isReferenceType() ? 8 : sizeOf(type, context());
  if (storage == ir::Storage::Private)
    for (const Leaf &leaf : leavesOf(type, context(), kMaxNamedLeaves).value_or(std::vector<Leaf>{}))
      object.fields[leaf.offset] = {.name = identifierFor(object.name + leaf.path),
                                    .pointee = pointeeOf(leaf.declared, context())};
  return ir::addressOf(kernel_.add(std::move(object)));
}

ExprPtr Importer::addParameter(ir::Variable variable, ir::Parameter parameter) {
  parameter.variable = kernel_.add(std::move(variable));
  return ir::read(kernel_.parameters.emplace_back(std::move(parameter)).variable);
}

void Importer::bindParameter(const clang::ParmVarDecl &parameter, const std::string &hostName) {
  const clang::QualType type = parameter.getType();
  const std::string name = parameter.getNameAsString();
  ExprPtr &address = frame_->addresses[&parameter];
  if (type->isReferenceType()) {
    address = addParameter({name, Type::Pointer, pointeeOf(type, context())}, {.hostValue = "&" + hostName});
    return;
  }
  const auto leaves = leavesOf(type, context(), kMaxParameterLeaves);
  if (!leaves) {
    address = addParameter(
        {name, Type::Pointer, elementType(type, context())},
        {.hostValue = "cu2asc::upload(" + source_.launchParameter + ", " + hostName + ")", .restricted = true});
    if (!clang::ExprMutationAnalyzer(*frame_->function->getBody(), context()).isMutated(&parameter)) return;
    const ExprPtr original = std::exchange(address, allocate(name, type, false));
    copy({address}, {original}, type);
    return;
  }
  address = allocate(name, type, false);
  for (const Leaf &leaf : *leaves) {
    if (!leaf.declared.isNull() && leaf.declared->isFunctionPointerType())
      refuse("function-pointer", parameter.getLocation(),
             "'" + name + leaf.path + "' is chosen by the host at run time");
    const Type passed = ir::isFloat(leaf.type) && leaf.type != Type::F32 ? ir::bitsType(leaf.type) : leaf.type;
    const ExprPtr argument =
        addParameter({identifierFor(name + leaf.path), passed, pointeeOf(leaf.declared, context())},
                     {.hostValue = hostValueOf(hostName, leaf, passed),
                      .restricted = !leaf.declared.isNull() && leaf.declared.isRestrictQualified()});
    emit(ir::store(ir::offset(address, static_cast<std::int64_t>(leaf.offset)), ir::bitcast(leaf.type, argument)));
  }
}

/// A long table of constants is copied to the device once, where each thread would otherwise fill its own.
ExprPtr Importer::uploadedTable(const clang::VarDecl &variable) {
  const clang::QualType type = variable.getType();
  const auto element = scalarType(context().getBaseElementType(type), context());
  const bool isLong = type->isConstantArrayType() && !leavesOf(type, context(), kMaxInlineTableLeaves);
  if (!isLong || !type.isConstant(context()) || !element || ir::isPointer(*element) || !variable.getInit())
    return nullptr;
  const clang::APValue *contents = variable.evaluateValue();
  std::vector<std::string> items;
  if (!contents || !listBits(*contents, items)) return nullptr;
  const std::string hostValue = "cu2asc::upload(" + source_.launchParameter + ", std::array<uint" +
                                std::to_string(ir::bitsOf(*element)) + "_t, " + std::to_string(items.size()) + ">{" +
                                llvm::join(items, ", ") + "})";
  ExprPtr &address = globals_[hostValue];
  if (!address)
    address = addParameter({variable.getNameAsString(), Type::Pointer, *element},
                           {.hostValue = hostValue, .restricted = true});
  return address;
}

void Importer::declare(const clang::VarDecl &variable) {
  const clang::QualType type = variable.getType();
  if (variable.hasAttr<clang::CUDASharedAttr>() || variable.hasExternalStorage()) return;
  ExprPtr &address = frame_->addresses[&variable] = ir::constant(Type::Pointer, 0);
  if (variable.isStaticLocal() && !type.isConstant(context()))
    refuse("device-construct", variable.getLocation(),
           "the static local '" + variable.getNameAsString() + "' cannot be translated; declare it __device__ outside");
  if (type->isVariablyModifiedType())
    refuse("device-construct", variable.getLocation(), "an array of run-time length cannot be translated");
  const clang::Expr *init = variable.getInit();
  if (type->isReferenceType()) {
    address = pin(place(init).address, variable.getNameAsString());
  } else if (const ExprPtr table = uploadedTable(variable)) {
    address = table;
  } else if (isBuiltInPlaceOfResult(variable)) {
    address = frame_->result;
    if (init) initialize({address}, type, init);
  } else {
    const auto *decomposed = llvm::dyn_cast<clang::DecompositionDecl>(&variable);
    address = allocate(decomposed ? "parts" : variable.getNameAsString(), type, variable.isImplicit());

    const auto *construction = llvm::dyn_cast_or_null<clang::CXXConstructExpr>(init);
    const bool leftUnset = !init || (construction && construction->getNumArgs() == 0);
    // Without this, a variable that only some paths set would seem to carry a value round an enclosing loop.
    if (leftUnset && leavesOf(type, context(), 16)) zero(address, type);
    if (init) initialize({address}, type, init);
    beginLifetime(frame_->locals, address, type);
  }
  if (const auto *decomposed = llvm::dyn_cast<clang::DecompositionDecl>(&variable))
    for (const clang::BindingDecl *binding : decomposed->bindings())
      if (const clang::VarDecl *holder = binding->getHoldingVar()) declare(*holder);
}

ExprPtr Importer::addressOf(const clang::ValueDecl &decl, const clang::Expr *use) {
  if (const auto found = frame_->addresses.find(&decl); found != frame_->addresses.end()) return found->second;
  if (const auto *binding = llvm::dyn_cast<clang::BindingDecl>(&decl)) return place(binding->getBinding()).address;
  if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&decl)) {
    pointedTo_.insert(function->getCanonicalDecl());
    return ir::constant(Type::Pointer, llvm::find(pointedTo_, function->getCanonicalDecl()) - pointedTo_.begin() + 1);
  }
  const auto *variable = llvm::dyn_cast<clang::VarDecl>(&decl);
  if (!variable) refuseConstruct(use, "this use of '" + decl.getNameAsString() + "'");
  if (!variable->hasAttr<clang::CUDASharedAttr>()) return addressOfGlobal(*variable, use);
  const bool isDynamic = variable->hasExternalStorage() && variable->getType()->isIncompleteArrayType();
  ExprPtr &address = shared_[isDynamic ? nullptr : variable->getCanonicalDecl()];
  if (!address)
    address = allocate(variable->getNameAsString(), variable->getType(), false,
                       isDynamic ? ir::Storage::DynamicShared : ir::Storage::Shared);
  return address;
}

ExprPtr Importer::addressOfGlobal(const clang::VarDecl &variable, const clang::Expr *use) {
  const clang::QualType type = variable.getType();
  const std::string name = variable.getNameAsString();
  if (const auto *record = type->getAsCXXRecordDecl(); record && record->hasDefinition() && record->isEmpty())
    return allocate(name, type, true);
  const clang::VarDecl *initialized = nullptr;
  const clang::Expr *init = variable.getAnyInitializer(initialized);
  const clang::APValue *start = init && !init->isValueDependent() ? initialized->evaluateValue() : nullptr;
  const bool isConstant = type.isConstant(context());
  if (ExprPtr table = start && variable.isLocalVarDecl() ? uploadedTable(*initialized) : nullptr) return table;
  if (isConstant && start && (variable.isLocalVarDecl() || leavesOf(type, context(), 16) || holdsAddress(*start))) {
    const ExprPtr address = allocate(name, initialized->getType(), true);
    initialize({address}, initialized->getType(), init);
    return address;
  }
  if (variable.isLocalVarDeclOrParm() && !variable.hasExternalStorage())
    refuseConstruct(use, "this use of '" + name + "' from an enclosing function");
  if (start && holdsAddress(*start))
    refuse(context().getBaseElementType(type)->isFunctionPointerType() ? "function-pointer" : "device-construct",
           use->getExprLoc(), "'" + name + "' starts out holding the address of something else on the device");
  const auto *constantMark = variable.getAttr<clang::CUDAConstantAttr>();
  const std::string hostValue = "cu2asc::deviceAddress(" + qualifiedName(variable) + ")";
  ExprPtr &address = globals_[hostValue];
  if (!address)
    address = addParameter({name, Type::Pointer, elementType(type, context())},
                           {.hostValue = hostValue, .restricted = isConstant || constantMark});
  return address;
}

} // namespace cu2asc::import
