#include "runtime/reference/driver/DeviceCode.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MathExtras.h>

namespace cu2asc::reference {
namespace {

using namespace llvm;
using world::Tag;

constexpr unsigned kSharedAddressSpace = 3;
constexpr std::size_t kLargestLayout = 1 << 16;

/// Looks through typedefs, qualifiers and enumerations.
const DIType *underlying(const DIType *type) {
  if (const auto *composite = dyn_cast_or_null<DICompositeType>(type))
    return composite->getTag() == dwarf::DW_TAG_enumeration_type ? underlying(composite->getBaseType()) : type;
  const auto *derived = dyn_cast_or_null<DIDerivedType>(type);
  if (!derived) return type;
  const bool isAlias = is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type, dwarf::DW_TAG_volatile_type,
                                     dwarf::DW_TAG_restrict_type, dwarf::DW_TAG_atomic_type},
                                    derived->getTag());
  return isAlias ? underlying(derived->getBaseType()) : type;
}

std::vector<const DIDerivedType *> fieldsOf(const DICompositeType &record) {
  std::vector<const DIDerivedType *> fields;
  for (const DINode *element : record.getElements())
    if (const auto *field = dyn_cast<DIDerivedType>(element))
      if (is_contained({dwarf::DW_TAG_member, dwarf::DW_TAG_inheritance}, field->getTag()) && !field->isStaticMember())
        fields.push_back(field);
  return fields;
}

Tag tagOf(const DIBasicType &type) {
  const unsigned sizeClass = Log2_64(type.getSizeInBits() / 8);
  if (sizeClass > 3) return Tag::Untyped;
  if (type.getName() == "__bf16") return Tag::BFloat;
  if (type.getEncoding() == dwarf::DW_ATE_float)
    return std::array{Tag::Untyped, Tag::Half, Tag::Float, Tag::Double}[sizeClass];
  if (type.getSignedness() == DIBasicType::Signedness::Signed)
    return std::array{Tag::Int8, Tag::Int16, Tag::Int32, Tag::Int64}[sizeClass];
  return std::array{Tag::UInt8, Tag::UInt16, Tag::UInt32, Tag::UInt64}[sizeClass];
}

/// A tag for each byte. An array has the layout of its element.
std::string layoutOf(const DIType *declared) {
  const auto filled = [](std::size_t bytes, Tag tag) { return std::string(bytes, static_cast<char>(tag)); };
  const DIType *type = underlying(declared);
  const auto *composite = dyn_cast_or_null<DICompositeType>(type);
  if (composite && composite->getTag() == dwarf::DW_TAG_array_type) return layoutOf(composite->getBaseType());
  const std::size_t bytes = type ? type->getSizeInBits() / 8 : 0;
  if (bytes == 0 || bytes > kLargestLayout) return filled(1, Tag::Untyped);
  if (const auto *basic = dyn_cast<DIBasicType>(type)) return filled(bytes, tagOf(*basic));
  if (!composite) return filled(bytes, Tag::Pointer);
  if (composite->getTag() == dwarf::DW_TAG_union_type) return filled(bytes, Tag::Untyped);

  std::string layout = filled(bytes, Tag::Padding);
  for (const DIDerivedType *field : fieldsOf(*composite)) {
    const std::string inner = field->isBitField() ? filled(1, Tag::Untyped) : layoutOf(field->getBaseType());
    const std::size_t bits =
        field->isBitField() ? field->getSizeInBits() : underlying(field->getBaseType())->getSizeInBits();
    const std::size_t start = field->getOffsetInBits() / 8;
    for (std::size_t at = start; at < std::min<std::size_t>(bytes, divideCeil(field->getOffsetInBits() + bits, 8));
         ++at)
      if (const char tag = inner[(at - start) % inner.size()]; tag != static_cast<char>(Tag::Padding)) layout[at] = tag;
  }
  return layout;
}

void findPointers(const DIType *declared, std::size_t offset, const std::string &name, Parameter &parameter) {
  const DIType *type = underlying(declared);
  if (type && type->getTag() == dwarf::DW_TAG_pointer_type)
    parameter.pointers.push_back({offset, name, layoutOf(cast<DIDerivedType>(type)->getBaseType())});
  if (const auto *record = dyn_cast_or_null<DICompositeType>(type))
    for (const DIDerivedType *field : fieldsOf(*record))
      findPointers(field->getBaseType(), offset + field->getOffsetInBits() / 8,
                   field->getName().empty() ? name : name + '.' + field->getName().str(), parameter);
}

Parameter describeParameter(Argument &argument) {
  Function &kernel = *argument.getParent();
  const DataLayout &layout = kernel.getDataLayout();
  Type *byValue = argument.getParamByValType();
  Parameter parameter{layout.getTypeAllocSize(byValue ? byValue : argument.getType())};
  if (!kernel.getSubprogram()) return parameter;
  for (const DINode *node : kernel.getSubprogram()->getRetainedNodes()) {
    const auto *variable = dyn_cast<DILocalVariable>(node);
    if (!variable || variable->getArg() != argument.getArgNo() + 1) continue;
    const DIType *type = underlying(variable->getType());
    if (isa_and_nonnull<DICompositeType>(type) && argument.getType()->isPointerTy() && !byValue) {
      // A class with a destructor comes by reference, but a launch copies its bytes like any other's.
      parameter.bytes = type->getSizeInBits() / 8;
      LLVMContext &context = kernel.getContext();
      argument.addAttr(Attribute::getWithByValType(context, ArrayType::get(Type::getInt8Ty(context), parameter.bytes)));
    }
    findPointers(type, 0, variable->getName().str(), parameter);
  }
  return parameter;
}

const DIGlobalVariable *declarationOf(const GlobalVariable &variable) {
  SmallVector<DIGlobalVariableExpression *, 1> found;
  variable.getDebugInfo(found);
  return found.empty() ? nullptr : found.front()->getVariable();
}

std::string sourceName(const GlobalVariable &variable) {
  return (declarationOf(variable) ? declarationOf(variable)->getName() : StringRef()).str();
}

/// `__managed__` is the only annotation that our headers make.
SmallPtrSet<const Value *, 4> managedVariables(const Module &unit) {
  SmallPtrSet<const Value *, 4> managed;
  if (const GlobalVariable *annotations = unit.getNamedGlobal("llvm.global.annotations"))
    for (const Use &entry : annotations->getInitializer()->operands())
      managed.insert(cast<Constant>(entry)->getOperand(0)->stripPointerCasts());
  return managed;
}

void describeKernels(Module &unit, const std::string &number, Description &description) {
  NamedMDNode *annotations = unit.getNamedMetadata("nvvm.annotations");
  if (!annotations) return;
  for (const MDNode *annotation : annotations->operands()) {
    auto *kernel = mdconst::dyn_extract_or_null<Function>(annotation->getOperand(0));
    if (!kernel || kernel->isDeclaration()) continue;
    const StringRef key = cast<MDString>(annotation->getOperand(1))->getString();
    if (key == "kernel") {
      const StringRef name = kernel->getSubprogram() ? kernel->getSubprogram()->getName() : kernel->getName();
      KernelDescription &added = description.kernels.emplace_back();
      added.symbol = {number, kernel->getName().str(), name.split('<').first.str()};
      for (Argument &argument : kernel->args()) added.parameters.push_back(describeParameter(argument));
    } else if (key == "maxntidx" && !description.kernels.empty() &&
               description.kernels.back().symbol.mangled == kernel->getName()) {
      description.kernels.back().maxThreads = mdconst::extract<ConstantInt>(annotation->getOperand(2))->getZExtValue();
    }
  }
  annotations->eraseFromParent();
}

void describeVariables(Module &unit, const std::string &number, Description &description) {
  const auto managed = managedVariables(unit);
  for (GlobalVariable &variable : make_early_inc_range(unit.globals()))
    if (variable.getName().starts_with("llvm.")) variable.eraseFromParent();
  for (GlobalVariable &variable : unit.globals()) {
    if (variable.isDeclaration() || variable.getAddressSpace() == kSharedAddressSpace) continue;
    variable.setSection(""); // The text of an annotation is in one that is never emitted.
    if (variable.isExternallyInitialized()) variable.setConstant(false);
    if (!variable.hasName()) variable.setName("unnamed");
    description.variables.push_back({{number, variable.getName().str(), sourceName(variable)},
                                     unit.getDataLayout().getTypeAllocSize(variable.getValueType()),
                                     layoutOf(declarationOf(variable) ? declarationOf(variable)->getType() : nullptr),
                                     managed.contains(&variable)});
  }
}

std::string uniqueName(StringRef unit, StringRef name) { return ("unit" + unit + "." + name).str(); }

/// Gives each definition a name of its own, as separate compilation would, and notes who offers what to other units.
void renameDefinitions(Module &unit, const std::string &number, StringMap<std::string> &offered) {
  for (GlobalValue &value : unit.global_values()) {
    if (value.isDeclaration()) continue;
    if (!value.hasLocalLinkage()) offered.try_emplace(value.getName(), uniqueName(number, value.getName()));
    value.setName(uniqueName(number, value.getName()));
    value.setLinkage(GlobalValue::ExternalLinkage);
    if (auto *object = dyn_cast<GlobalObject>(&value)) object->setComdat(nullptr);
  }
}

GlobalVariable *moveToGenericSpace(GlobalVariable &variable) {
  auto *moved =
      new GlobalVariable(*variable.getParent(), variable.getValueType(), variable.isConstant(), variable.getLinkage(),
                         variable.hasInitializer() ? variable.getInitializer() : nullptr);
  moved->setAlignment(variable.getAlign());
  moved->takeName(&variable);
  variable.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(moved, variable.getType()));
  variable.eraseFromParent();
  return moved;
}

void flattenAddressSpaces(DeviceCode &code) {
  Description &description = code.description;
  description.dynamicSharedOffset = kSharedAlignment;
  for (GlobalVariable &variable : make_early_inc_range(code.module->globals())) {
    if (variable.getAddressSpace() == 0) continue;
    if (variable.getAddressSpace() != kSharedAddressSpace) {
      moveToGenericSpace(variable);
    } else if (variable.isDeclaration()) {
      code.dynamicShared.push_back(moveToGenericSpace(variable));
    } else {
      const std::size_t bytes = code.module->getDataLayout().getTypeAllocSize(variable.getValueType());
      description.sharedVariables.push_back({sourceName(variable), description.dynamicSharedOffset, bytes});
      description.dynamicSharedOffset += alignTo(bytes, kSharedAlignment) + kSharedAlignment;
      code.sharedVariables.push_back(moveToGenericSpace(variable));
    }
  }
}

void dropGpuAttributes(Function &function) {
  for (const char *name : {"target-cpu", "target-features", "frame-pointer"}) function.removeFnAttr(name);
  for (const auto kind : {Attribute::NoInline, Attribute::OptimizeNone}) function.removeFnAttr(kind);
  // Across a barrier, other threads do reach what a `__restrict__` pointer points to.
  for (Argument &argument : function.args()) argument.removeAttr(Attribute::NoAlias);
}

} // namespace

void mergeUnits(DeviceCode &code, std::vector<std::unique_ptr<Module>> units) {
  Module &module = *code.module;
  StringMap<std::string> offered;
  for (auto [index, unit] : enumerate(units)) {
    if (!unit) continue;
    const std::string number = std::to_string(index);
    describeKernels(*unit, number, code.description);
    describeVariables(*unit, number, code.description);
    renameDefinitions(*unit, number, offered);
    unit->setTargetTriple(module.getTargetTriple());
    unit->setDataLayout(module.getDataLayout());
    if (Linker::linkModules(module, std::move(unit))) throw std::logic_error("device code does not link");
  }
  for (GlobalValue &value : module.global_values())
    if (const auto found = offered.find(value.getName()); value.isDeclaration() && found != offered.end())
      value.replaceAllUsesWith(ConstantExpr::getPointerCast(module.getNamedValue(found->second), value.getType()));
  flattenAddressSpaces(code);

  for (const KernelDescription &kernel : code.description.kernels)
    code.kernels.push_back(module.getFunction(uniqueName(kernel.symbol.unit, kernel.symbol.mangled)));
  for (const VariableDescription &variable : code.description.variables)
    code.variables.push_back(module.getNamedGlobal(uniqueName(variable.symbol.unit, variable.symbol.mangled)));
  for (Function &function : module) {
    dropGpuAttributes(function);
    if (!function.isDeclaration() && !is_contained(code.kernels, &function))
      function.setLinkage(GlobalValue::InternalLinkage);
  }
}

} // namespace cu2asc::reference
