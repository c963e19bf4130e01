#include "translator/cases/Signature.h"

#include "common/Files.h"
#include "translator/cases/Variables.h"
#include "translator/frontend/Parse.h"
#include "translator/frontend/Places.h"
#include "translator/frontend/Spelling.h"

namespace cu2asc::cases {
namespace {

namespace fs = std::filesystem;
using namespace clang;

constexpr std::size_t kMostScalars = 4096;

std::optional<Scalar::Kind> kindOf(QualType type) {
  if (type->isPointerType()) return Scalar::Pointer;
  if (type->isBooleanType()) return Scalar::Bool;
  if (type->isBFloat16Type()) return Scalar::BFloat;
  if (type->isRealFloatingType()) return Scalar::Float;
  if (!type->isIntegralOrEnumerationType()) return std::nullopt;
  return type->isSignedIntegerOrEnumerationType() ? Scalar::Signed : Scalar::Unsigned;
}

class Flattener {
public:
  explicit Flattener(const ASTContext &context) : context_(context) {}

  std::size_t sizeOf(QualType type) const { return context_.getTypeSizeInChars(type).getQuantity(); }

  void add(std::vector<Leaf> &leaves, QualType type, const std::string &name, std::size_t offset, bool inBuffer) const {
    if (leaves.size() > kMostScalars) refuse(name, "more than 4,096 numbers in one value");
    if (const std::optional<Scalar::Kind> kind = kindOf(type); kind && sizeOf(type) <= 8) {
      leaves.push_back({name, {*kind, sizeOf(type), offset}});
      if (kind != Scalar::Pointer) return;
      if (inBuffer) refuse(name, "pointers within a buffer");
      return describePointee(leaves.back(), type->getPointeeType());
    }
    if (const ConstantArrayType *array = context_.getAsConstantArrayType(type)) {
      for (std::size_t i = 0; i < array->getZExtSize(); ++i)
        add(leaves, array->getElementType(), name + '[' + std::to_string(i) + ']',
            offset + i * sizeOf(array->getElementType()), inBuffer);
      return;
    }
    const CXXRecordDecl *record = type->getAsCXXRecordDecl();
    if (!record || !record->hasDefinition() || record->isDynamicClass() ||
        !(record->isTriviallyCopyable() || isInOurCudaHeaders(*record)))
      refuse(name, "a value of type '" + spellType(type, context_) + "'");
    addMembers(leaves, *record->getDefinition(), name, offset, inBuffer);
  }

private:
  [[noreturn]] static void refuse(const std::string &name, const std::string &what) {
    throw BadCase("'" + name + "' needs " + what + ", which a case cannot make; call it from a host function that " +
                  "takes plain arguments, and name that with --entry");
  }

  void addMembers(std::vector<Leaf> &leaves, const CXXRecordDecl &record, const std::string &name, std::size_t offset,
                  bool inBuffer) const {
    const ASTRecordLayout &layout = context_.getASTRecordLayout(&record);
    for (const CXXBaseSpecifier &base : record.bases())
      add(leaves, base.getType(), name,
          offset + layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity(), inBuffer);
    for (const FieldDecl *field : record.fields()) {
      if (field->isBitField()) refuse(name, "a bit-field");
      // The one member of `__half` is no name of the user's.
      const bool isNamed = !field->getName().empty() && !field->getName().starts_with("__");
      add(leaves, field->getType(), isNamed ? name + '.' + field->getNameAsString() : name,
          offset + layout.getFieldOffset(field->getFieldIndex()) / 8, inBuffer);
      if (record.isUnion()) break;
    }
  }

  void describePointee(Leaf &pointer, QualType type) const {
    pointer.isUntyped = type->isVoidType();
    if (pointer.isUntyped) type = context_.UnsignedCharTy;
    if (type->isIncompleteType() || type->isFunctionType()) return; // It can only be null.
    std::vector<Leaf> fields;
    add(fields, type, pointer.name, 0, /*inBuffer=*/true);
    pointer.elementBytes = sizeOf(type);
    for (const Leaf &field : fields) pointer.fields.push_back(field.scalar);
  }

  const ASTContext &context_;
};

Signature describeFunction(const FunctionDecl &function) {
  const ASTContext &context = function.getASTContext();
  const Flattener flattener(context);
  Signature signature;
  for (const ParmVarDecl *declared : function.parameters()) {
    const QualType type = declared->getType().getNonReferenceType();
    Parameter &parameter = signature.parameters.emplace_back();
    if (spellType(type, context) == "CUstream_st *") continue;
    const std::string name =
        declared->getName().empty() ? "arg" + std::to_string(signature.parameters.size()) : declared->getNameAsString();
    flattener.add(parameter.leaves, type, name, 0, /*inBuffer=*/false);
    parameter.type = spellType(type, context);
    parameter.bytes = flattener.sizeOf(type);
  }
  const QualType result = function.getReturnType();
  signature.result = llvm::StringRef(spellType(result, context)).starts_with("cudaError") ? Signature::Status
                     : result->isIntegralOrEnumerationType()                              ? Signature::Integer
                     : result->isRealFloatingType()                                       ? Signature::Real
                                                                                          : Signature::None;
  return signature;
}

const FunctionDecl *findReference(const Stmt *statement) {
  if (const auto *reference = dyn_cast_or_null<DeclRefExpr>(statement)) return reference->getDecl()->getAsFunction();
  return statement && !statement->children().empty() ? findReference(*statement->child_begin()) : nullptr;
}

const FunctionDecl *findProbed(const ParsedUnit &unit) {
  ASTContext &context = unit.ast->getASTContext();
  const auto found = context.getTranslationUnitDecl()->lookup(&context.Idents.get("cu2ascProbe"));
  return found.empty() ? nullptr : findReference(found.front()->getBody());
}

/// Those that mention the function come first, since each costs a parse.
std::vector<fs::path> sourcesToTry(const std::string &function, const Program &program) {
  const llvm::StringRef qualified = llvm::StringRef(function).split('<').first.trim();
  const std::string name = qualified.substr(qualified.rfind(':') + 1).str();
  std::vector<fs::path> likely, others;
  for (const fs::path &source : program.sources)
    if (source.extension() != ".c")
      (readFile(source).value_or("").find(name) != std::string::npos ? likely : others).push_back(source);
  llvm::append_range(likely, others);
  return likely;
}

} // namespace

std::string includeLine(const fs::path &source) {
  const std::string path = normalPath(source).string();
  if (path.find_first_of("\"\n\r") != std::string::npos)
    throw BadCase("a case includes its source, so the source's path cannot hold a quote or a line break");
  return "#include \"" + path + "\"\n";
}

std::optional<Signature> findSignature(const Case &given, const Program &program, Diagnostics &diagnostics) {
  const std::string quoted = "'" + given.function + "'";
  if (given.function.empty() || !llvm::all_of(given.function, [](char character) {
        return llvm::isAlnum(character) || llvm::StringRef("_:<>,*&-. ").contains(character);
      }))
    throw BadCase(quoted + " is not a function's name with its template arguments");

  const ScratchFolder scratch;
  const fs::path probe = scratch / "probe.cu";
  std::string problem;
  for (const fs::path &source : sourcesToTry(given.function, program)) {
    if (const std::error_code error =
            writeFile(probe, includeLine(source) + "void cu2ascProbe() { (void)&" + given.function + "; }\n"))
      throw std::system_error(error);
    Diagnostics errors;
    const std::optional<ParsedUnit> unit = parseUnit(probe, program, cuda::Side::Device, errors);
    if (llvm::any_of(errors.all(), [&](const Diagnostic &error) { return error.place.file != probe; })) {
      diagnostics.append(errors);
      return std::nullopt;
    }
    const FunctionDecl *function = unit ? findProbed(*unit) : nullptr;
    if (!function || !function->isDefined()) {
      if (problem.empty() && !errors.all().empty()) problem = errors.all().front().message;
      continue;
    }
    if (function->hasAttr<CUDAGlobalAttr>() == given.isEntry)
      throw BadCase(quoted +
                    (given.isEntry ? " is a kernel; name it with --kernel" : " is no kernel; name it with --entry"));
    Signature signature = describeFunction(*function->getDefinition());
    signature.source = source;
    reportVariablesOutOfReach(*function->getDefinition(), diagnostics);
    return signature;
  }
  if (problem.find("overloaded") != std::string::npos)
    throw BadCase(quoted +
                  " is a template or is overloaded; give all its template arguments, as in 'name<float, 256>'");
  throw BadCase("the program defines no " + quoted + (problem.empty() ? "" : ": " + problem));
}

} // namespace cu2asc::cases
