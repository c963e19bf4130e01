// The common one-instruction forms of inline PTX: special registers, bit fields, and loads and stores with hints.
#include "translator/import/Importer.h"

namespace cu2asc::import {
namespace {

using llvm::StringRef;

struct Instruction {
  llvm::SmallVector<StringRef> opcode;   ///< "ld.global.f32" gives three words.
  llvm::SmallVector<StringRef> operands; ///< Without braces; an address keeps its opening bracket.

  bool has(StringRef word) const { return llvm::is_contained(opcode, word); }
};

Instruction parseInstruction(StringRef text) {
  Instruction instruction;
  const auto [opcode, operands] = llvm::getToken(text.trim(" \t\r\n{}"));
  opcode.split(instruction.opcode, '.');
  llvm::SplitString(operands, instruction.operands, ",{}]");
  for (StringRef &operand : instruction.operands) operand = operand.trim();
  llvm::erase(instruction.operands, "");
  return instruction;
}

std::optional<Type> typeNamed(StringRef name) {
  unsigned bits = 0;
  if (name.size() < 2 || name.drop_front().getAsInteger(10, bits) || bits < 8 || bits > 64) return std::nullopt;
  if (name[0] == 'f') return bits == 16 ? Type::F16 : bits == 32 ? Type::F32 : Type::F64;
  return StringRef("bus").contains(name[0]) ? std::optional(ir::integerType(bits / 8, name[0] == 's')) : std::nullopt;
}

/// A register's contents as another type: floats keep their bits, and integers are extended or cut.
ExprPtr reinterpret(Type type, ExprPtr value) {
  if (ir::isFloat(value->type)) value = ir::bitcast(ir::bitsType(value->type), value);
  return ir::isFloat(type) ? ir::bitcast(type, ir::convert(ir::bitsType(type), value)) : ir::convert(type, value);
}

ExprPtr lowBits(Type type, const ExprPtr &count) {
  return ir::binary(Op::Sub, ir::binary(Op::Shl, ir::constant(type, 1), count), 1);
}

ExprPtr extractBits(const ExprPtr &word, const ExprPtr &position, const ExprPtr &length) {
  const Type type = word->type;
  const ExprPtr field = ir::binary(Op::And, ir::binary(Op::Shr, word, position), lowBits(type, length));
  if (!ir::isSigned(type)) return field;
  const ExprPtr top = ir::binary(Op::Sub, ir::binary(Op::Add, position, length), 1);
  const ExprPtr negative = ir::binary(Op::And, ir::binary(Op::Ne, length, 0),
                                      ir::binary(Op::Ne, ir::binary(Op::And, ir::binary(Op::Shr, word, top), 1), 0));
  return ir::select(negative, ir::binary(Op::Or, field, ir::unary(Op::Not, lowBits(type, length))), field);
}

} // namespace

void Importer::importAssembly(const clang::GCCAsmStmt &stmt) {
  const StringRef text = stmt.getAsmString()->getString();
  const auto unsupported = [&] {
    refuse("inline-ptx", stmt.getAsmLoc(),
           "the PTX '" + text.trim().split('\n').first.str() + "' cannot be translated");
  };
  // As in registers: every input is read before any output is written.
  std::vector<ExprPtr> registers;
  for (unsigned i = 0; i < stmt.getNumOutputs(); ++i)
    registers.push_back(stmt.isOutputPlusConstraint(i) ? pin(value(stmt.getOutputExpr(i)))
                                                       : ir::constant(typeOf(stmt.getOutputExpr(i)), 0));
  for (const clang::Expr *input : stmt.inputs()) registers.push_back(pin(value(input)));
  const auto slot = [&](StringRef operand) -> ExprPtr & {
    unsigned index = 0;
    if (!operand.consume_front("%") || operand.getAsInteger(10, index) || index >= registers.size()) unsupported();
    return registers[index];
  };
  const auto get = [&](StringRef operand, Type type) {
    if (std::int64_t number = 0; !ir::isFloat(type) && !operand.getAsInteger(0, number))
      return ir::constant(type, number);
    const ExprPtr special = specialRegister(operand.ltrim('%'));
    return reinterpret(type, special ? special : slot(operand));
  };
  const auto set = [&](StringRef operand, const ExprPtr &result) {
    slot(operand) = pin(reinterpret(slot(operand)->type, result));
  };
  const auto address = [&](StringRef operand, std::size_t index, Type type) {
    if (!operand.consume_front("[")) unsupported();
    const auto [base, bytes] = operand.split('+');
    const ExprPtr start =
        ir::offset(get(base.trim(), Type::Pointer), static_cast<std::int64_t>(index * ir::sizeOf(type)));
    return bytes.empty() ? start : ir::offset(start, get(bytes.trim(), Type::I64), 1);
  };

  for (const StringRef line : llvm::split(text, ';')) {
    const Instruction instruction = parseInstruction(line);
    const StringRef name = instruction.opcode.front();
    const auto &operands = instruction.operands;
    const auto type = typeNamed(instruction.opcode.back());
    const auto byte = [&](std::size_t index) { return ir::binary(Op::And, get(operands[index], Type::U32), 255); };
    const bool isGlobal = !instruction.has("shared") && !instruction.has("local") && !instruction.has("param") &&
                          !instruction.has("const") && !instruction.has("L2::cache_hint");
    const bool isVolatile = instruction.has("volatile") || instruction.has("relaxed") || instruction.has("acquire");
    if (name.empty() || name == "prefetch" || name == "nanosleep") continue;
    if (name == "membar" || name == "fence") {
      emit(ir::effect(ir::Effect::Fence));
    } else if (!type) {
      unsupported();
    } else if (name == "mov" && operands.size() == 2) {
      set(operands[0], get(operands[1], *type));
    } else if (name == "bfe" && operands.size() == 4) {
      set(operands[0], extractBits(get(operands[1], *type), byte(2), byte(3)));
    } else if (name == "bfi" && operands.size() == 5) {
      const ExprPtr mask = ir::binary(Op::Shl, lowBits(*type, byte(4)), byte(3));
      const ExprPtr field = ir::binary(Op::And, ir::binary(Op::Shl, get(operands[1], *type), byte(3)), mask);
      set(operands[0],
          ir::binary(Op::Or, field, ir::binary(Op::And, get(operands[2], *type), ir::unary(Op::Not, mask))));
    } else if (name == "ld" && isGlobal && operands.size() >= 2) {
      for (std::size_t i = 0; i + 1 < operands.size(); ++i)
        set(operands[i], ir::load(*type, address(operands.back(), i, *type), isVolatile));
    } else if (name == "st" && isGlobal && operands.size() >= 2) {
      for (std::size_t i = 1; i < operands.size(); ++i)
        write({address(operands[0], i - 1, *type), isVolatile}, get(operands[i], *type));
    } else {
      unsupported();
    }
  }
  for (unsigned i = 0; i < stmt.getNumOutputs(); ++i) write(place(stmt.getOutputExpr(i)), registers[i]);
}

} // namespace cu2asc::import
