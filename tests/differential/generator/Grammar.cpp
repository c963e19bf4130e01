#include "tests/differential/generator/Grammar.h"

#include <algorithm>

namespace cu2asc::differential {
namespace {

// Signed operands are shifted or reduced first, so that nothing overflows.
// clang-format off
const Type kTypes[] = {
  {'b', "bool", {"true", "false"},
   {"($i < $i)", "($i >= $#)", "($i == $i)", "($i % 3 != 0)", "(($i & $#) == 0)", "($u > $u)", "($u <= 2147483648u)",
    "($l < $l)", "($q >= $q)", "($f < $f)", "($f > 0.0f)", "($f <= 1.5f)", "($f >= $f)", "($f == $f)", "($f != $f)",
    "!($f < $f)", "isnan($f)", "isfinite($f)", "($d < $d)", "($d != $d)", "($f > 0.1 + $d)", "($h < $h)", "__hge($h, $h)",
    "($B > $B)", "($c > 127)", "($s < $c)", "($b && $b)", "($b || $b)", "!$b", "($b != $b)"},
   {"$V = $b;"}},
  {'i', "int", {"0", "1", "2", "7", "-1", "-13", "255", "1000", "65536", "16777217", "2147483647", "-2147483647"},
   {"(($i >> 1) + ($i >> 1))", "(($i >> 2) - ($i >> 1))", "(($i >> 16) * ($i >> 16))", "(($i & 1023) * $#)",
    "(($i % 1000) * ($i % 1000))", "(($i & 65535) + $#)", "($i & $i)", "($i | $i)", "($i ^ $i)", "($i & $K)", "(~$i)",
    "(-($i >> 1))", "($i >> $<)", "($i >> ($i & 31))", "(($i & 255) << $#)", "($i / $#)", "($i % $#)", "($i / -7)",
    "($i / (($i & 255) + 1))", "($i % (($i & 4095) + 1))", "min($i, $i)", "max($i, $K)", "abs($i | 1)", "($b ? $i : $i)",
    "($b ? $i : $K)", "(int)$b", "(int)$u", "(int)$l", "(int)$f", "(int)$d", "($c + $s)", "($c * $c)", "(int)(signed char)$i",
    "__float2int_rn($f)", "__float2int_rd($f)", "__half2int_rz($h)", "__popc($u)", "__clz($i)", "__ffs($i)",
    "__mulhi($i, $i)", "__mul24($i, $i)", "kTable[$i & 7]"},
   {"$V = $i;", "$V ^= $i;", "$V &= $i;", "$V >>= $#;", "$V /= $#;", "$V = ($V >> 1) + ($i >> 1);", "$V = max($V, $i);"}},
  {'u', "unsigned", {"0u", "1u", "3u", "255u", "65537u", "0x80000000u", "0x9e3779b9u", "0xffffffffu"},
   {"($u + $u)", "($u - $u)", "($u * $u)", "($u * $K)", "($u + $K)", "($u + $i)", "($u & $u)", "($u | $K)", "($u ^ $u)",
    "(~$u)", "(-$u)", "($u << $<)", "($u >> $<)", "($u << ($u & 31))", "($u >> ($u & 31))", "($u / $#)", "($u % $#)",
    "($u / ($u | 1))", "($u % ($u | 1))", "min($u, $u)", "max($u, $K)", "($b ? $u : $u)", "(unsigned)$i", "(unsigned)$f",
    "(unsigned)($q >> 32)", "(unsigned)$s", "(unsigned)$d", "__brev($u)", "__umulhi($u, $u)", "__byte_perm($u, $u, 0x5140)",
    "__funnelshift_l($u, $u, $u)", "__float_as_uint(fmaxf(fabsf($f), 1.0f))"},
   {"$V = $u;", "$V += $u;", "$V -= $u;", "$V *= $K;", "$V ^= $V >> $<;", "$V <<= $#;", "$V++;", "--$V;", "$V |= $u;"}},
  {'l', "long long", {"0ll", "1ll", "-5ll", "4294967296ll", "-9007199254740993ll"},
   {"(($l >> 1) + ($l >> 1))", "(($l >> 2) - $i)", "((long long)$i * $i)", "($l ^ $l)", "($l & $K)", "($l >> ($i & 63))",
    "($l / $#)", "($l % (($l & 0xffffffffffll) + 1))", "min($l, $l)", "max($l, $K)", "($b ? $l : $l)", "(long long)$i",
    "(long long)$u", "(long long)$q", "(long long)$f", "(long long)$d", "__mul64hi($l, $l)"},
   {"$V = $l;", "$V ^= $l;", "$V >>= $#;"}},
  {'q', "unsigned long long", {"1ull", "0xffffffffull", "0x9e3779b97f4a7c15ull"},
   {"($q + $q)", "($q - $u)", "($q * $K)", "($q ^ $q)", "($q << ($i & 63))", "($q >> $<)", "($q / ($q | 1))", "($q % $#)",
    "max($q, $q)", "($b ? $q : $K)", "(unsigned long long)$i", "(unsigned long long)$u", "(unsigned long long)$d",
    "__umul64hi($q, $q)", "__brevll($q)"},
   {"$V = $q;", "$V += $q;", "$V *= $K;"}},
  {'s', "short", {"(short)3", "(short)-32768"},
   {"(short)$i", "(short)($s + $s)", "(short)($s * $s)", "(short)($s - $c)", "(short)($s >> $#)", "(short)(unsigned short)$u",
    "($b ? $s : $s)"},
   {"$V = $i;", "$V += $s;", "$V *= $#;", "$V--;"}},
  {'c', "unsigned char", {"(unsigned char)0", "(unsigned char)200"},
   {"(unsigned char)$i", "(unsigned char)($c + $c)", "(unsigned char)(255 - $c)", "(unsigned char)(($c + $c) / 2)",
    "(unsigned char)min($c * $#, 255)", "(unsigned char)fminf(fmaxf($f, 0.0f), 255.0f)", "(unsigned char)~$c", "($b ? $c : $K)"},
   {"$V = $i;", "$V += $c;", "$V <<= 1;", "++$V;"}},
  {'f', "float", {"0.0f", "1.0f", "2.0f", "0.5f", "-1.5f", "0.1f", "3.0f", "100.0f", "1e-3f", "-7.25f"},
   {"($f + $f)", "($f - $f)", "($f * $f)", "($f / $f)", "($f + $K)", "($K - $f)", "($f * $K)", "($f / $#.0f)", "($K / $f)",
    "($f * $f + $f)", "(-$f)", "fabsf($f)", "fmaxf($f, $f)", "fminf($f, $K)", "fmaxf($f, $K)", "sqrtf(fabsf($f))", "sqrtf($f)",
    "floorf($f)", "ceilf($f)", "truncf($f)", "rintf($f)", "roundf($f)", "($b ? $f : $f)", "($b ? $f : $K)", "(float)$i",
    "($f + $i)", "(float)$u", "(float)$l", "(float)$q", "(float)$d", "(float)$c", "($f * $s)", "(float)$b", "__half2float($h)",
    "__bfloat162float($B)", "__saturatef($f)", "fmaf($f, $f, $f)", "fmodf($f, $#.5f)", "copysignf($f, $i)"},
   {"$V = $f;", "$V += $f;", "$V -= $f;", "$V *= $f;", "$V /= $#.0f;", "$V = fmaxf($V, $f);"}},
  {'d', "double", {"1.0", "0.1", "-2.5", "1e10", "3.141592653589793"},
   {"($d + $d)", "($d - $f)", "($d * $d)", "($d / $d)", "($f * $K)", "($d + $K)", "(-$d)", "fabs($d)", "sqrt(fabs($d))",
    "fmin($d, $d)", "floor($d)", "fma($d, $d, $d)", "($b ? $d : $K)", "(double)$i", "(double)$u", "(double)$l", "(double)$q"},
   {"$V = $d;", "$V += $d;", "$V *= $f;", "$V /= $#;"}},
  {'h', "__half", {"__float2half(0.5f)", "__float2half(-3.0f)", "__float2half(0.1f)"},
   {"($h + $h)", "($h - $h)", "($h * $h)", "($h * $K)", "__hdiv($h, $h)", "__hneg($h)", "__habs($h)", "__hmax($h, $h)",
    "__hfma($h, $h, $h)", "__float2half($f)", "__int2half_rn($i)", "__double2half($d)", "($b ? $h : $h)"},
   {"$V = $h;", "$V += $h;", "$V *= $K;"}},
  {'B', "__nv_bfloat16", {"__float2bfloat16(1.5f)"},
   {"($B + $B)", "($B * $B)", "($B - $K)", "__hmin($B, $B)", "__float2bfloat16($f)", "($b ? $B : $B)"},
   {"$V = $B;", "$V += $B;"}},
};

constexpr std::string_view kShuffled = "iulqfd";

const Pattern kStatements[] = {
  {"if ($b) {\n$@}\n", 0, {}, {}, 6},
  {"if ($b) {\n$@} else {\n$@}\n", 0, {}, {}, 6},
  {"if ($b) {\n$@} else if ($b) {\n$@} else {\n$@}\n"},
  {"if ($C) {\n$@}\n", 0, {}, {}, 2},
  {"{\nconst $N $X = $T;\n$@}\n", 0, {}, "T$X", 3},
  {"for (int $X = 0; $X < $#; ++$X) {\n$L}\n", 0, {}, "i$X", 2},
  {"for (int $X = 0; $X < ($U & 7); $X++) {\n$L}\n", 0, {}, "i$X"},
  {"if ($b) return;\n", kMayReturn, {}, {}, 2},
  {"if ($b) break;\n", kInLoop, {}, {}, 6},
  {"if ($b) continue;\n", kInLoop, {}, {}, 6},

  {"for (int $X = $i & 7; $X > 0; $X -= $#) {\n$L}\n", kRich, {}, "i$X", 2},
  {"{\nint $X = 0;\nwhile ($X++ < 4 && $b) {\n$L}\n}\n", kRich, {}, "i$X"},
  {"{\nint $X = $i & 3;\ndo {\n$L} while (--$X > 0);\n}\n", kRich, {}, "i$X"},
  {"switch ($i & 7) {\ncase 0: {\n$@} break;\ncase 1:\ncase 5: {\n$@}\ncase 2: {\n$@} break;\ndefault: {\n$@}\n}\n", kRich},
  {"switch ($i % 3) {\ndefault: {\n$@}\ncase -1: {\n$@} break;\ncase 2: break;\n}\n", kRich},
  {"if ($b) goto $X;\n{\n$@}\n$X:;\n", kRich},
  {"for (int $Xa = 0; $Xa < 3; ++$Xa) {\nfor (int $Xb = 0; $Xb < 2; ++$Xb) {\n$Lif ($b) goto $X;\n}\n}\n{\n$@}\n$X:;\n",
   kRich},
  {"{\nint $Xn = 0;\n$X: {\n$@}\nif (++$Xn < 3 && $b) goto $X;\n}\n", kRich, {}, "i$Xn"},
  {"{\n$N $X[4] = {$T, $K, $T, $K};\n$X[$i & 3] = $T;\n$@$V = $X[$i & 3];\n}\n", kRich, {}, "T$X[$i & 3]", 2},
  {"{\n$N $X[2][3];\nfor (int $Xk = 0; $Xk < 6; ++$Xk) $X[$Xk / 3][$Xk % 3] = $Xk & 1 ? $T : $V;\n"
   "$V = $X[$i & 1][($i & 255) % 3];\n}\n", kRich},
  {"{\nPair<$N> $X = {$T, $T}, $Xo = $X;\nif ($b) $Xo.exchange();\n$@$X = $Xo;\n$V = $X.pick($b);\n}\n", kRich, {}, "T$Xo.second", 2},
  {"{\n$N $Xv = $T;\n$N *$X = $b ? &$Xv : &$V;\n*$X = $T;\nif ($b) $V = $Xv;\n}\n", kRich},
  {"{\n$N $X = $T;\nexchange($X, $V);\n$@}\n", kRich, {}, "T$X"},
  {"{\nauto $X = [&]($N $Xv) { if ($b) return; $V = $Xv; };\n$X($T);\n}\n", kRich},
  {"{\nint $X = 0;\nif (($b && ++$X) || ($X += 2, $b)) $V = $T;\n$@}\n", kRich, {}, "i$X"},

  // Each range of bins sees one kind of operation, so the order does not matter.
  {"atomicAdd(&bins[$i & 7], $i >> 12);\n", kAtomics, {}, {}, 4},
  {"atomicSub(bins + 3, 1);\n", kAtomics},
  {"atomicMax(&bins[8 + ($i & 7)], $i);\n", kAtomics, {}, {}, 2},
  {"atomicMin(&bins[16], $i);\n", kAtomics, {}, {}, 2},
  {"atomicAdd(&sums[$i & 3], (float)($i & 3));\n", kAtomics, {}, {}, 3},
  {"atomicXor(&bins[24 + ($i & 3)], $i);\n", kAtomics | kRich},
  {"atomicOr(&bins[28], 1 << ($i & 15));\n", kAtomics | kRich},
  {"atomicMax((unsigned *)&bins[32 + ($i & 1)], (unsigned)$i);\n", kAtomics | kRich},
  {"atomicAdd((unsigned *)&bins[36], (unsigned)$i);\n", kAtomics},
  {"atomicInc((unsigned *)&bins[40], 1000u);\n", kAtomics | kRich},
  {"atomicAdd((unsigned long long *)&bins[44], (unsigned long long)$i);\n", kAtomics | kRich},
  {"{\nconst int $X = $i;\nint $Xs = bins[49], $Xw;\ndo {\n$Xw = $Xs;\n$Xs = atomicCAS(&bins[48], $Xw, $Xw ^ $X);\n} while ($Xs != $Xw);\n}\n",
   kAtomics | kRich},
  {"$V = atomicExch(&bins[64 + i], $i);\n", kAtomics | kOwnBin | kRich, "i"},
  {"$V = atomicAdd(&bins[64 + i], $#) ^ bins[49];\n", kAtomics | kOwnBin | kRich, "i"},

  {"if ($C) {\n$=} else {\n$=}\n", kConverged, {}, {}, 5},
  {"for (int $X = 0; $X <= ($U & 3); ++$X) {\n$=}\n", kConverged, {}, "i$X", 6},
  {"for (int $X = 0; __syncthreads_or($X < 3 && $b); ++$X) {\n$=}\n", kConverged, {}, "i$X", 2},
  {"if (__syncthreads_and($b)) {\n$=}\n", kConverged},
  {"$V = __syncthreads_count($b);\n", kConverged, "i", {}, 2},
  {"tile[t] = $T;\n__syncthreads();\n$V = tile[(t + $<) % kThreads];\n__syncthreads();\n", kConverged | kTile, {}, {}, 6},
  {"if ($b) tile[kThreads - 1 - t] = $T;\n__syncthreads();\n{\n$@}\n__syncthreads();\n", kConverged | kTile, {},
   "Ttile[($i & 4095) % kThreads]", 6},
  {"tile[t] = $T;\n__syncthreads();\n{\n$@}\n__syncthreads();\n", kConverged | kTile, {}, "Ttile[max(t - $#, 0)]", 4},
  {"if (t == $# % kThreads) tile[0] = $T;\n__syncthreads();\n$V = tile[0];\n__syncthreads();\n", kConverged | kTile, {}, {}, 3},
  {"$V = rotateBlock(tile, t, kThreads, $T);\n", kConverged | kTile, {}, {}, 3},
  {"tile[t] = $i & 15;\n__syncthreads();\nfor (int $X = 512; $X > 0; $X >>= 1) {\n"
   "if (t < $X && t + $X < kThreads) tile[t] += tile[t + $X];\n__syncthreads();\n}\n$V = tile[0];\n__syncthreads();\n",
   kConverged | kTile | kWarps, "iuf", {}, 4},
  {"tile[t] = $T;\n__syncthreads();\nfor (int $X = 1; $X < kThreads; $X *= 2) {\n"
   "const $N $Xv = t >= $X ? tile[t - $X] : tile[t];\n__syncthreads();\ntile[t] = max(tile[t], $Xv);\n__syncthreads();\n}\n$V = tile[t];\n__syncthreads();\n",
   kConverged | kTile, "iulfd", {}, 3},
  {"tile[t] = 0;\n__syncthreads();\natomicAdd(&tile[($i & 7) % kThreads], ($N)($i & 7));\n__syncthreads();\n$V = tile[t];\n__syncthreads();\n",
   kConverged | kTile | kWarps, "iuqf", {}, 3},
  {"tile[t] = $T;\n__syncwarp(mask);\n$V = tile[t - lane + (lane + $#) % lanes];\n__syncthreads();\n",
   kConverged | kTile | kWarps, {}, {}, 2},

  // A lane that the last warp lacks has no value to give.
  {"$V = __shfl_sync(mask, $T, ($i & 31) % lanes);\n", kConverged | kWarps, kShuffled, {}, 3},
  {"$V = __shfl_up_sync(mask, $T, $#, 8 << ($# % 3));\n", kConverged | kWarps, kShuffled, {}, 2},
  {"{\nconst int $Xd = $#;\nconst $N $X = __shfl_down_sync(mask, $T, $Xd);\nif (lanes == 32 || lane + $Xd < lanes) $V = $X;\n}\n",
   kConverged | kWarps, kShuffled, {}, 2},
  {"if (lanes == 32) {\nfor (int $X = 16; $X > 0; $X /= 2) $V = max($V, __shfl_xor_sync(0xffffffffu, $V, $X));\n}\n",
   kConverged | kWarps, kShuffled, {}, 2},
  {"if (lanes == 32) {\n$V = $i & 63;\nfor (int $X = 16; $X > 0; $X >>= 1) $V += __shfl_down_sync(0xffffffffu, $V, $X);\n}\n",
   kConverged | kWarps, "iuf", {}, 2},
  {"$V = __ballot_sync(mask, $b);\n", kConverged | kWarps, "iu", {}, 2},
  {"if (__any_sync(mask, $b) != __all_sync(mask, $b)) {\n$@}\n", kConverged | kWarps},
  {"$V = __match_any_sync(mask, $i & 3);\n", kConverged | kWarps, "iu"},
  {"$V = __reduce_add_sync(mask, $i >> 5) ^ __reduce_min_sync(mask, $T);\n", kConverged | kWarps, "iu"},
  {"{\nconst bool $Xp = $b;\nconst unsigned $X = __ballot_sync(mask, $Xp);\nif ($Xp) $V = __shfl_sync($X, $T, __ffs($X) - 1);\n"
   "else $V = __shfl_sync(mask & ~$X, $V, 31 - __clz(mask & ~$X));\n}\n", kConverged | kWarps, kShuffled, {}, 2},
};

const std::string_view kApproximate[] = {
  "expf(bounded($f))", "__expf(-bounded($f))", "exp2f(bounded($f))", "logf(bounded($f) + 5.5f)", "log2f(bounded($f) + 5.5f)",
  "tanhf(bounded($f))", "erff(bounded($f))", "sinf(bounded($f))", "cosf(bounded($f))", "atanf(bounded($f))",
  "rsqrtf(bounded($f) + 5.0f)", "powf(bounded($f) + 5.0f, 1.5f)", "1.0f / (1.0f + expf(bounded($f)))",
  "log1pf(bounded($f) + 4.0f)", "expm1f(bounded($f))",
};
// clang-format on

} // namespace

const Type &typeOf(char letter) { return *std::ranges::find(kTypes, letter, &Type::letter); }
std::span<const Pattern> statementPatterns() { return kStatements; }
std::span<const std::string_view> approximatePatterns() { return kApproximate; }

} // namespace cu2asc::differential
