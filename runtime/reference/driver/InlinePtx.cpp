/// The PTX that programs commonly inline: special registers, bit operations, carries, and hinted loads and stores.
#include "runtime/reference/driver/DeviceCode.h"

#include <llvm/IR/InlineAsm.h>

namespace cu2asc::reference {
namespace {

using namespace llvm;

/// Thrown on anything that is not understood.
struct Unknown {};

/// Splits at commas outside braces.
SmallVector<StringRef> splitOperands(StringRef text) {
  SmallVector<StringRef> operands;
  while (!(text = text.trim()).empty()) {
    const std::size_t comma = text.find(',', text.starts_with("{") ? text.find('}') : 0);
    operands.push_back(text.substr(0, comma).trim());
    text = comma == StringRef::npos ? "" : text.substr(comma + 1);
  }
  return operands;
}

SmallVector<StringRef> vectorElements(StringRef operand) { return splitOperands(operand.trim("{}")); }

/// Registers hold integers; an operation casts them to its own type.
class Emitter {
public:
  Emitter(IRBuilder<> &builder, CallInst &statement) : builder_(builder) {
    const auto *record = dyn_cast<StructType>(statement.getType());
    unsigned nextArgument = 0;
    const InlineAsm::ConstraintInfoVector constraints =
        cast<InlineAsm>(statement.getCalledOperand())->ParseConstraints();
    for (const auto [index, constraint] : enumerate(constraints)) {
      if (constraint.isIndirect) throw Unknown();
      if (constraint.Type == InlineAsm::isOutput) {
        outputTypes_.push_back(record ? record->getElementType(index) : statement.getType());
      } else if (constraint.Type == InlineAsm::isInput) {
        // An operand written "+r" comes as an input whose constraint is the number of its output.
        const std::string &code = constraint.Codes.front();
        write("$" + (isDigit(code.front()) ? code : std::to_string(index)), statement.getArgOperand(nextArgument++));
      }
    }
  }

  void emit(StringRef statement) {
    statement = statement.ltrim("{} \t\r\n").rtrim();
    if (statement.empty() || statement.starts_with(".reg") || statement.starts_with(".pragma")) return;
    const std::size_t end = statement.find_first_of(" \t\n");
    parts_.clear();
    statement.substr(0, end).split(parts_, '.');
    operands_ = splitOperands(statement.substr(end));
    if (!emitEffect()) write(operand(0), isFloat() ? floatResult() : integerResult());
  }

  std::vector<Value *> outputs() {
    std::vector<Value *> values;
    for (const auto [index, type] : enumerate(outputTypes_)) values.push_back(read("$" + std::to_string(index), type));
    return values;
  }

private:
  bool is(StringRef opcode) const { return parts_.front() == opcode; }
  bool has(StringRef modifier) const { return is_contained(drop_begin(parts_), modifier); }
  bool isSigned() const { return parts_.back().starts_with("s"); }
  bool isFloat() const { return parts_.back() == "f32" || parts_.back() == "f64"; }

  unsigned bits() const {
    unsigned width = 0;
    if (parts_.back().substr(1).getAsInteger(10, width) || parts_.back() == "f16") throw Unknown();
    return width;
  }

  Type *type() const {
    if (isFloat()) return bits() == 32 ? builder_.getFloatTy() : builder_.getDoubleTy();
    return builder_.getIntNTy(bits());
  }

  StringRef operand(unsigned index) const { return index < operands_.size() ? operands_[index] : throw Unknown(); }
  Value *source(unsigned index) { return read(operand(index), type()); }
  Value *constant(std::uint64_t value) { return ConstantInt::get(type(), value); }

  Type *integerLike(Type *type) { return builder_.getIntNTy(type->isPointerTy() ? 64 : type->getScalarSizeInBits()); }

  Value *specialRegister(StringRef name) {
    const auto fetch = [&](const Twine &suffix) -> Value * {
      Module &module = *builder_.GetInsertBlock()->getModule();
      return builder_.CreateCall(
          module.getOrInsertFunction(("llvm.nvvm.read.ptx.sreg." + suffix).str(), builder_.getInt32Ty()));
    };
    const StringRef family = name.split('.').first;
    if (is_contained({"tid", "ntid", "ctaid", "nctaid", "laneid", "warpid"}, family)) return fetch(name);
    if (name == "clock" || name == "clock64" || name == "globaltimer")
      return callLibrary(builder_, "cu2ascClock", builder_.getInt64Ty());
    if (!name.consume_front("lanemask_")) throw Unknown();
    Value *own = builder_.CreateShl(builder_.getInt32(1), fetch("laneid"));
    Value *below = builder_.CreateSub(own, builder_.getInt32(1));
    if (name == "eq") return own;
    Value *lower = name == "lt" || name == "ge" ? below : builder_.CreateOr(own, below);
    return name.starts_with("l") ? lower : builder_.CreateNot(lower);
  }

  Value *readBits(StringRef name, Type *type) {
    if (const auto found = registers_.find(name); found != registers_.end()) return found->second;
    if (name == "WARP_SZ") return builder_.getInt32(32);
    if (name.consume_front("%")) return specialRegister(name);
    if (name.starts_with("{")) {
      const auto elements = vectorElements(name);
      auto *packed =
          FixedVectorType::get(builder_.getIntNTy(type->getScalarSizeInBits() / elements.size()), elements.size());
      Value *vector = PoisonValue::get(packed);
      for (const auto [index, element] : enumerate(elements))
        vector = builder_.CreateInsertElement(vector, read(element, packed->getElementType()), index);
      return builder_.CreateBitCast(vector, integerLike(type));
    }
    const bool negative = name.consume_front("-");
    const bool floatBits = name.consume_front_insensitive("0f") || name.consume_front_insensitive("0d");
    std::uint64_t value = 0;
    if (floatBits != type->isFloatingPointTy() || name.rtrim('U').getAsInteger(floatBits ? 16 : 0, value))
      throw Unknown();
    return builder_.getInt64(negative ? -value : value);
  }

  Value *read(StringRef name, Type *type) {
    return builder_.CreateBitOrPointerCast(builder_.CreateIntCast(readBits(name, type), integerLike(type), false),
                                           type);
  }

  void write(StringRef name, Value *value) {
    value = builder_.CreateBitOrPointerCast(value, integerLike(value->getType()));
    if (!name.starts_with("{")) {
      registers_[name] = value;
      return;
    }
    const auto elements = vectorElements(name);
    const unsigned width = value->getType()->getScalarSizeInBits() / elements.size();
    for (const auto [index, element] : enumerate(elements))
      registers_[element] = builder_.CreateTrunc(builder_.CreateLShr(value, index * width), builder_.getIntNTy(width));
  }

  void emitMemoryAccess() {
    if (has("shared") || has("local") || has("param") || has("const")) throw Unknown(); // Their addresses are offsets.
    const auto [base, offset] = operand(is("ld") ? 1 : 0).trim("[] ").split('+');
    Value *address = read(base.trim(), builder_.getPtrTy());
    if (!offset.empty()) address = builder_.CreatePtrAdd(address, read(offset.trim(), builder_.getInt64Ty()));
    const bool isVolatile = has("volatile") || has("acquire") || has("release") || has("relaxed");
    for (const auto [index, name] : enumerate(vectorElements(operand(is("ld") ? 0 : 1)))) {
      Value *at = builder_.CreateConstGEP1_64(type(), address, index);
      if (is("st")) {
        builder_.CreateStore(read(name, type()), at, isVolatile);
        continue;
      }
      Value *loaded = builder_.CreateLoad(type(), at, isVolatile);
      write(name, isSigned() ? builder_.CreateSExt(loaded, builder_.getInt64Ty()) : loaded);
    }
  }

  /// False if the instruction is one that computes a value.
  bool emitEffect() {
    if (is("ld") || is("st"))
      emitMemoryAccess();
    else if (is("membar") || is("fence"))
      builder_.CreateFence(AtomicOrdering::SequentiallyConsistent);
    else if ((is("bar") || is("barrier")) && has("sync") && !has("warp") && operands_.size() == 1)
      callLibrary(builder_, "cu2ascBarrier", builder_.getInt32Ty(),
                  {enumerator(builder_, BarrierResult::Count), builder_.getInt32(0)});
    else if (is("trap"))
      callLibrary(builder_, "cu2ascTrap", builder_.getVoidTy());
    else
      return is("prefetch") || is("prefetchu");
    return true;
  }

  Value *floatResult() {
    if (has("rz") || has("rm") || has("rp") || has("sat")) throw Unknown();
    if (is("mov")) return source(1);
    if (is("add")) return builder_.CreateFAdd(source(1), source(2));
    if (is("sub")) return builder_.CreateFSub(source(1), source(2));
    if (is("mul")) return builder_.CreateFMul(source(1), source(2));
    if (is("div")) return builder_.CreateFDiv(source(1), source(2));
    if (is("rcp")) return builder_.CreateFDiv(ConstantFP::get(type(), 1), source(1));
    const char *suffix = bits() == 32 ? "f" : "";
    if (is("fma") || is("mad")) return callMath(builder_, Twine("fma") + suffix, {source(1), source(2), source(3)});
    if (is("min") || is("max")) return callMath(builder_, "f" + parts_.front() + suffix, {source(1), source(2)});
    static const StringMap<StringRef> kUnary = {{"abs", "fabs"}, {"sqrt", "sqrt"}, {"rsqrt", "rsqrt"},
                                                {"ex2", "exp2"}, {"lg2", "log2"},  {"sin", "sin"},
                                                {"cos", "cos"},  {"tanh", "tanh"}};
    if (!kUnary.contains(parts_.front())) throw Unknown();
    return callMath(builder_, kUnary.lookup(parts_.front()) + suffix, {source(1)});
  }

  Value *shift(Instruction::BinaryOps operation, Value *value, Value *amount) {
    return clampedShift(builder_, operation, value, builder_.CreateZExtOrTrunc(amount, value->getType()));
  }
  Value *lowMask(Value *length) {
    return builder_.CreateSub(shift(Instruction::Shl, constant(1), length), constant(1));
  }
  Value *lowByte(unsigned index) { return builder_.CreateAnd(source(index), 0xff); }
  Value *widen(Value *value) { return builder_.CreateIntCast(value, builder_.getIntNTy(2 * bits()), isSigned()); }

  Value *extractBits() {
    Value *length = lowByte(3);
    Value *moved = shift(isSigned() ? Instruction::AShr : Instruction::LShr, source(1), lowByte(2));
    Value *field = builder_.CreateAnd(moved, lowMask(length));
    if (!isSigned()) return field;
    Value *sign = shift(Instruction::Shl, constant(1), builder_.CreateSub(length, constant(1)));
    return builder_.CreateSub(builder_.CreateXor(field, sign), sign);
  }

  Value *insertBits() {
    Value *mask = shift(Instruction::Shl, lowMask(lowByte(4)), lowByte(3));
    return builder_.CreateOr(builder_.CreateAnd(source(2), builder_.CreateNot(mask)),
                             builder_.CreateAnd(shift(Instruction::Shl, source(1), lowByte(3)), mask));
  }

  Value *funnelShift() {
    Value *amount = has("clamp") ? builder_.CreateBinaryIntrinsic(Intrinsic::umin, source(3), constant(32))
                                 : builder_.CreateAnd(source(3), 31);
    Value *pair = builder_.CreateOr(builder_.CreateShl(widen(source(2)), 32), widen(source(1)));
    Value *moved = has("l") ? builder_.CreateLShr(builder_.CreateShl(pair, widen(amount)), 32)
                            : builder_.CreateLShr(pair, widen(amount));
    return builder_.CreateTrunc(moved, type());
  }

  /// Unlike `__byte_perm`, a selector with its top bit set gives the sign of the byte.
  Value *permuteBytes() {
    if (parts_.size() != 2) throw Unknown();
    Value *pair = builder_.CreateOr(builder_.CreateShl(widen(source(2)), 32), widen(source(1)));
    Value *result = constant(0);
    for (unsigned i = 0; i < 4; ++i) {
      Value *selector = builder_.CreateLShr(source(3), 4 * i);
      Value *position = widen(builder_.CreateShl(builder_.CreateAnd(selector, 7), 3));
      Value *byte = builder_.CreateTrunc(builder_.CreateLShr(pair, position), builder_.getInt8Ty());
      byte = builder_.CreateSelect(builder_.CreateIsNull(builder_.CreateAnd(selector, 8)), byte,
                                   builder_.CreateAShr(byte, 7));
      result = builder_.CreateOr(result, builder_.CreateShl(builder_.CreateZExt(byte, type()), 8 * i));
    }
    return result;
  }

  Value *lookUpTruthTable() {
    Value *result = constant(0);
    for (unsigned row = 0; row < 8; ++row) {
      Value *term = builder_.CreateNeg(builder_.CreateAnd(builder_.CreateLShr(source(4), row), 1));
      for (unsigned input = 1; input <= 3; ++input)
        term = builder_.CreateAnd(term, (row & (8 >> input)) != 0 ? source(input) : builder_.CreateNot(source(input)));
      result = builder_.CreateOr(result, term);
    }
    return result;
  }

  /// The carry flag lives within one `asm` statement.
  Value *addWithCarry(Instruction::BinaryOps operation, Value *left, Value *right) {
    Type *wide = builder_.getIntNTy(left->getType()->getScalarSizeInBits() + 1);
    Value *sum = builder_.CreateBinOp(operation, builder_.CreateZExt(left, wide), builder_.CreateZExt(right, wide));
    if (parts_.front().ends_with("c")) sum = builder_.CreateBinOp(operation, sum, read("carry flag", wide));
    if (has("cc")) write("carry flag", builder_.CreateIsNeg(sum));
    return builder_.CreateTrunc(sum, left->getType());
  }

  Value *product() {
    Value *wide = builder_.CreateMul(widen(source(1)), widen(source(2)));
    return has("wide") ? wide : builder_.CreateTrunc(has("hi") ? builder_.CreateLShr(wide, bits()) : wide, type());
  }

  Value *integerResult() {
    if (has("sat")) throw Unknown();
    if (is("mov") || (is("cvta") && has("global"))) return source(1);
    if (is("add") || is("addc")) return addWithCarry(Instruction::Add, source(1), source(2));
    if (is("sub") || is("subc")) return addWithCarry(Instruction::Sub, source(1), source(2));
    if (is("mul")) return product();
    if (is("mad") || is("madc")) {
      Value *left = product();
      return addWithCarry(Instruction::Add, left, read(operand(3), left->getType()));
    }
    if (is("and")) return builder_.CreateAnd(source(1), source(2));
    if (is("or")) return builder_.CreateOr(source(1), source(2));
    if (is("xor")) return builder_.CreateXor(source(1), source(2));
    if (is("not")) return builder_.CreateNot(source(1));
    if (is("min"))
      return builder_.CreateBinaryIntrinsic(isSigned() ? Intrinsic::smin : Intrinsic::umin, source(1), source(2));
    if (is("max"))
      return builder_.CreateBinaryIntrinsic(isSigned() ? Intrinsic::smax : Intrinsic::umax, source(1), source(2));
    if (is("shl")) return shift(Instruction::Shl, source(1), source(2));
    if (is("shr")) return shift(isSigned() ? Instruction::AShr : Instruction::LShr, source(1), source(2));
    if (is("popc")) return builder_.CreateUnaryIntrinsic(Intrinsic::ctpop, source(1));
    if (is("brev")) return builder_.CreateUnaryIntrinsic(Intrinsic::bitreverse, source(1));
    if (is("clz") || (is("bfind") && !isSigned() && !has("shiftamt"))) {
      Value *zeros = builder_.CreateBinaryIntrinsic(Intrinsic::ctlz, source(1), builder_.getFalse());
      return is("clz") ? zeros : builder_.CreateSub(constant(bits() - 1), zeros);
    }
    if (is("bfe")) return extractBits();
    if (is("bfi")) return insertBits();
    if (is("shf")) return funnelShift();
    if (is("prmt")) return permuteBytes();
    if (is("lop3")) return lookUpTruthTable();
    throw Unknown();
  }

  IRBuilder<> &builder_;
  std::vector<Type *> outputTypes_;
  StringMap<Value *> registers_;
  SmallVector<StringRef> parts_; ///< Of the current instruction's name: "ld", "global", "f32".
  SmallVector<StringRef> operands_;
};

} // namespace

std::optional<std::vector<Value *>> emitInlinePtx(IRBuilder<> &builder, CallInst &statement) {
  try {
    Emitter emitter(builder, statement);
    for (const StringRef instruction : split(cast<InlineAsm>(statement.getCalledOperand())->getAsmString(), ';'))
      emitter.emit(instruction);
    return emitter.outputs();
  } catch (const Unknown &) {
    return std::nullopt;
  }
}

} // namespace cu2asc::reference
